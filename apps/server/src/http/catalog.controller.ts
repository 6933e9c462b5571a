import { Controller, Get } from '@nestjs/common';
import { z } from 'zod';
import { PLATFORM_OFFERS, platformOfferSchema } from '#libs/ads';
import { ToolCatalog } from '#libs/gate';
import { Endpoint } from '#libs/http';
import { channelOfferSchema, CHANNELS } from '#libs/notifications';

const toolSchema = z.object({
  name: z.string(),
  title: z.string(),
  tier: z.enum(['read', 'write']),
  access: z.enum(['read', 'write']).describe('What a key needs to call it.'),
  price: z.string().describe('Its price class.'),
  inputSchema: z.record(z.string(), z.unknown()).optional().describe('Of a write.'),
  fixedArgs: z.array(z.string()).readonly().optional().describe('An edit may not change these.'),
});
const catalogSchema = z.object({
  tools: z.array(toolSchema),
  platforms: z.array(platformOfferSchema),
  channels: z.array(channelOfferSchema),
});

/** What lets the console show and edit a tool, a platform or a channel that it does not know. */
@Controller('v1/catalog')
export class CatalogController {
  constructor(private readonly tools: ToolCatalog) {}

  @Get()
  @Endpoint({
    access: 'view',
    admitsLimited: true,
    summary: 'The tools, ad platforms and kinds of channel that this server has built in',
    response: catalogSchema,
  })
  list(): z.infer<typeof catalogSchema> {
    return {
      tools: this.tools.builtIn().map((tool) => ({
        name: tool.name,
        title: tool.listing.title,
        tier: tool.tier,
        access: tool.access,
        price: tool.price,
        ...(tool.tier === 'write' && {
          inputSchema: tool.listing.inputSchema,
          fixedArgs: tool.fixedArgs,
        }),
      })),
      platforms: PLATFORM_OFFERS,
      channels: CHANNELS.map((definition) => channelOfferSchema.parse(definition)),
    };
  }
}
