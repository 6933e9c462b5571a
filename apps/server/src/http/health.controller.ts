import { Controller, Get } from '@nestjs/common';
import { z } from 'zod';
import { Database } from '#libs/database';
import { Endpoint } from '#libs/http';
import { Refusal, RefusalError } from '#libs/kernel';

const healthSchema = z.object({ status: z.literal('ok') });
type Health = z.infer<typeof healthSchema>;

const NO_DATABASE = new Refusal(503, 'not_ready', 'The database does not answer.', 5);

@Controller()
export class HealthController {
  constructor(private readonly database: Database) {}

  @Get('healthz')
  @Endpoint({ access: 'public', summary: 'The process is alive', response: healthSchema })
  alive(): Health {
    return { status: 'ok' };
  }

  @Get('readyz')
  @Endpoint({ access: 'public', summary: 'The database answers', response: healthSchema })
  async ready(): Promise<Health> {
    await this.database.query('SELECT 1').catch((cause: unknown) => {
      throw new RefusalError(NO_DATABASE, { cause });
    });
    return { status: 'ok' };
  }
}
