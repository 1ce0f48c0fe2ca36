import type { Actor } from '../../../shared/call';
import type { ForgeKind } from '../../../shared/forge';
import { FORGE_NAMES, webUrl } from '../../../shared/forge-wording';
import { cutTo, fileName, oneLine } from '../../../shared/plain-text';
import type { ForgeComment } from '../drivers/forge';

const LONGEST_COMMENT = 20_000;

const PRAISE =
  /\b(lgtm|sgtm|looks? (good|great|fine)( to me)?|ship ?it|approved?|thanks|thank you|(nice|great|good)( work| job| one)?|perfect|ok(ay)?|thumbsup|tada|rocket)\b|\+1|[👍🚀🎉✅💯🙏👌❤]/giu;

/** Whether a comment says nothing but that all is well. */
export function isPraise(body: string): boolean {
  if (body.length > 200) return false;
  const rest = body.replace(PRAISE, '');
  return rest !== body && /^(?:[\s.,!:*_)-]|\p{Emoji_Modifier}|\ufe0f)*$/u.test(rest);
}

/** What is stored of a comment. One that could not be anchored begins with its place. */
export function textOf({ body, place }: ForgeComment, anchor: 'anchored' | 'loose'): string {
  const words = body.replace(/\r\n?/g, '\n').replaceAll('\0', '').trim().toWellFormed();
  const text =
    words.length > LONGEST_COMMENT
      ? `${cutTo(words, LONGEST_COMMENT)}\n\n[cut: the rest is on the forge]`
      : words;
  if (place === null || anchor === 'anchored') return text;
  const line = place.line === null ? '' : `, line ${place.line} (${place.side} side)`;
  const commit = oneLine(place.commit).slice(0, 7);
  return `On ${fileName(cutTo(place.file, 1000))}${line}${commit && `, at ${commit}`}:\n\n${text}`;
}

/** The forge is part of the name, so that no login can pass for the person at this machine. */
export function actorOf(kind: ForgeKind, { author, url }: ForgeComment): Actor {
  const login = cutTo(oneLine(author.login), 100);
  return {
    kind: 'forge',
    name: `${login} on ${FORGE_NAMES[kind]}`,
    // Clients make a link of it.
    forge: { kind, author: login, url: webUrl(url) },
  };
}
