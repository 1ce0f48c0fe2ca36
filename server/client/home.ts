export { lazyHome } from '../home/lazy-home';
