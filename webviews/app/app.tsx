import type { JSX } from 'preact';
import { ProjectNames } from '../markdown/linked-names';
import { useLinks } from './links';
import { Routes } from './routes';
import { type Services, ServicesContext } from './services';
import { Shell } from './shell';

export function App({ services }: { services: Services }): JSX.Element {
  useLinks(services);
  return (
    <ServicesContext.Provider value={services}>
      <ProjectNames>
        <Shell>
          <Routes />
        </Shell>
      </ProjectNames>
    </ServicesContext.Provider>
  );
}
