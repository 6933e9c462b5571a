import type { ReactElement } from 'react';
import { useSearchParams } from 'wouter';
import { Doorway } from '../shell/doorway';
import { LinkButton } from '../ui/button';
import { Notice } from '../ui/notice';
import { McpAddress } from './mcp-address';
import { useWords } from './words';

/** Where the server sends a browser whose request to connect it cannot take. */
export default function RefusedPage(): ReactElement {
  const words = useWords();
  const code = useSearchParams()[0].get('error');
  const known = Object.entries(words.errors).find(([name]) => name === code)?.[1];
  return (
    <Doorway title={words.failed}>
      <Notice tone="danger">{known ?? words.errors.other}</Notice>
      {code === 'invalid_target' && <McpAddress />}
      <LinkButton href="/apps">{words.toConsole}</LinkButton>
    </Doorway>
  );
}
