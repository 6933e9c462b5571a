import { Injectable } from '@nestjs/common';
import { GateOptions } from '../gate.options.js';
import type { WriteTool } from '../tools/tool.js';

/** The only holder of `execute`. Nothing outside this folder is given it. */
@Injectable()
export class Whitelist {
  private readonly byName = new Map<string, WriteTool>();

  constructor({ tools, executionWhitelist }: GateOptions) {
    for (const tool of tools) {
      if (tool.tier === 'write' && executionWhitelist.includes(tool.name)) {
        this.byName.set(tool.name, tool);
      }
    }
  }

  /** An approval can outlive its tool's place on the list. */
  find(name: string): WriteTool | undefined {
    return this.byName.get(name);
  }
}
