export { readBuild } from '../home/build-info';
export { lazyHome } from '../home/lazy-home';
