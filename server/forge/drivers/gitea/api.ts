import { z } from 'zod';
import { ForgeHttp, type Query } from '../http';
import { inPath } from '../names';
import type { ForgeSite } from '../site';
import { repository } from './schemas';

/** The most that a Gitea gives in one page, unless it is set up otherwise. */
export const PAGE = { limit: 50, page: 1 };

/** The API, with the path that all of one repository's start with. */
export class GiteaApi extends ForgeHttp {
  readonly root: string;
  readonly owner: string;

  constructor(site: ForgeSite) {
    super(site, { authorization: `token ${site.token}` });
    this.root = `/repos/${inPath(site.repository)}`;
    this.owner = inPath(site.repository.replace(/\/.*/, ''));
  }

  /** It stays so for a moment after the first push, and questions about branches fail meanwhile. */
  async isEmpty(): Promise<boolean> {
    return (await this.get(this.root, repository)).empty;
  }

  /** Go writes some empty lists as `null`. */
  override list<T>(path: string, item: z.ZodType<T>, query?: Query): Promise<T[]> {
    const page = z.array(item).nullable();
    return this.listIn(
      path,
      page.transform((items) => items ?? []),
      { ...PAGE, ...query },
    );
  }
}
