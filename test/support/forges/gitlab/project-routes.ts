import { PEOPLE } from '../git-host/hosted-repository';
import { hasTrains } from './project-state';
import { failure, NOT_FOUND, ok, paged, PAGING, route, userOf } from './route';

export const projectRoutes = [
  route('GET /user', {}, ({ repository, by }) => ok({ ...userOf(repository, by), bot: false })),

  route('GET /users/:id', {}, ({ repository, name }) => {
    const person = PEOPLE[Number(name) - 1];
    return person ? ok({ ...userOf(repository, person), bot: person === 'bot' }) : NOT_FOUND;
  }),

  route('GET /projects/:id', {}, ({ repository, state }) =>
    ok({
      id: repository.id,
      path_with_namespace: state.path,
      web_url: repository.webUrl,
      visibility: state.visibility,
      default_branch: 'main',
      archived: false,
      builds_access_level: state.hasCi ? 'enabled' : 'disabled',
      merge_method: state.mergeMethod,
      squash_option: state.squashOption,
      merge_pipelines_enabled: hasTrains(repository),
      merge_trains_enabled: hasTrains(repository),
    }),
  ),

  route('GET /projects/:id/members/all/:user_id', {}, ({ repository, state, name }) => {
    const person = PEOPLE[Number(name) - 1];
    const level = { owner: 40, colleague: state.inheritedLevel, bot: 20, stranger: 0 }[person];
    return level ? ok({ ...userOf(repository, person), access_level: level }) : NOT_FOUND;
  }),

  route('GET /projects/:id/repository/branches/:branch', {}, ({ repository, name }) => {
    const id = repository.bare.tip(name);
    if (id === null) return failure(404, '404 Branch Not Found');
    const isProtected = [...repository.rules.keys()].some((rule) => wildcard(rule).test(name));
    return ok({ name, protected: isProtected, default: name === 'main', commit: { id } });
  }),

  route('GET /projects/:id/protected_branches', PAGING, (asked) =>
    paged(
      asked,
      [...asked.repository.rules.keys()].map((name, index) => ({ id: index + 1, name })),
    ),
  ),
];

function wildcard(rule: string) {
  return new RegExp(`^${rule.replace(/[^\w*]/g, '\\$&').replaceAll('*', '.*')}$`);
}
