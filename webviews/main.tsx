import './styles/tokens.css';
import './styles/base.css';
import './styles/controls.css';
import { render } from 'preact';
import { App } from './app/app';
import { createServices } from './app/services';
import { browserPlatform } from './platform/browser-platform';
import { vscodePlatform } from './platform/vscode-platform';

const root = document.getElementById('app');
if (root !== null) {
  const platform = vscodePlatform(root) ?? browserPlatform(root);
  render(<App services={createServices(platform)} />, root);
}
