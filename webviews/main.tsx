import './styles/tokens.css';
import './styles/base.css';
import './styles/controls.css';
import { render } from 'preact';
import { App } from './app/app';
import { createServices } from './app/services';
import { browserPlatform } from './platform/browser-platform';

const root = document.getElementById('app');
if (root !== null) render(<App services={createServices(browserPlatform())} />, root);
