import { type Command, ThemeColor, ThemeIcon, TreeItemCollapsibleState } from 'vscode';
import { plainText } from '../../shared/plain-text';
import type { ServicesView, ServiceView } from '../../shared/protocol/services';
import type { Look, Row } from '../review/row';
import { contextValue } from '../sidebar/context-value';
import type { TaskRef } from '../task-ref';
import { label } from '../ui/untrusted-text';
import { standingOf } from './wording';

/** The task's services and the ways to start them. No row for a project that has none. */
export function serviceRows(ref: TaskRef, view: ServicesView): Row[] {
  const { services, branchPorts, container, command, whyNoStart } = view;
  const isOutOfReach = whyNoStart !== null && whyNoStart.code !== 'no_container';
  if (isOutOfReach || (services.length + branchPorts.length === 0 && command === null)) return [];

  const row = (key: string, item: Look): Row => ({ key, ref, item: () => item });
  const runs = (id: string): Command => ({ title: 'Start', command: id, arguments: [ref] });
  const containerRow = row('container', {
    label: 'Start Container',
    description: 'it is not running',
    tooltip: "Starts the task's container, and no turn.",
    iconPath: new ThemeIcon('vm-outline'),
    command: runs('lazy.startContainer'),
  });
  const startRow = row('start', {
    label: 'Start Services',
    description: label(command ?? 'asks for the command'),
    tooltip: plainText(command ?? 'Asks for a command, saves it for the project, and runs it.'),
    iconPath: new ThemeIcon('play'),
    contextValue: contextValue('start-services'),
    command: runs('lazy.startServices'),
  });
  const children = [
    ...services.map((service) => ({
      ...row(`service ${service.name}`, serviceLook(ref, view, service)),
      service: service.name,
    })),
    ...branchPorts.map(({ name, port }) =>
      row(`branch ${name}`, {
        label: label(name),
        description: `port ${port}, declared only on the branch`,
        tooltip: `It has no address. To reach it, run: lazy forward ${view.task} ${port}`,
        iconPath: new ThemeIcon('git-branch'),
      }),
    ),
    ...(container === 'stopped' ? [containerRow] : []),
    ...(whyNoStart === null ? [startRow] : []),
  ];
  if (children.length === 0) return [];
  const listening = services.filter(({ isListening }) => isListening).length;
  const top = row('services', {
    label: 'Services',
    description: services.length > 0 && `${listening}/${services.length} listening`,
    iconPath: new ThemeIcon('globe'),
    collapsibleState: TreeItemCollapsibleState.Expanded,
  });
  return [{ ...top, children: () => children }];
}

function serviceLook(ref: TaskRef, view: ServicesView, service: ServiceView): Look {
  const { name, port, isListening } = service;
  const isStopped = view.container === 'stopped';
  const down = isStopped ? 'disabledForeground' : 'testing.iconFailed';
  return {
    label: name,
    // One row says for all of them that the container is down.
    description: isStopped ? `port ${port}` : standingOf(view, service),
    tooltip: isListening ? `Open ${name} in your browser` : `${name}: ${standingOf(view, service)}`,
    iconPath: isListening
      ? new ThemeIcon('circle-filled', new ThemeColor('testing.iconPassed'))
      : new ThemeIcon('circle-outline', new ThemeColor(down)),
    contextValue: contextValue('service', isListening && 'listening'),
    // It asks the daemon again, and offers Start Services for one that is down.
    command: { title: 'Open', command: 'lazy.openService', arguments: [{ ref, service: name }] },
  };
}
