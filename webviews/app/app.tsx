import type { JSX } from 'preact';
import { KnownTasks } from '../markdown/known-tasks';
import { useLinks } from './links';
import { Routes } from './routes';
import { type Services, ServicesContext } from './services';
import { Shell } from './shell';

export function App({ services }: { services: Services }): JSX.Element {
  useLinks(services);
  return (
    <ServicesContext.Provider value={services}>
      <KnownTasks>
        <Shell>
          <Routes />
        </Shell>
      </KnownTasks>
    </ServicesContext.Provider>
  );
}
