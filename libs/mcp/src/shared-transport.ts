import {
  type AuthInfo,
  type JSONRPCMessage,
  type JSONRPCRequest,
  type MessageClassification,
  type MessageExtraInfo,
  PerRequestHTTPServerTransport,
  type Server,
} from '@modelcontextprotocol/server';

/**
 * Carries many clients' requests to one long-lived SDK server, which spares building a server, a
 * web Request and a Response for each. It extends the SDK's transport because that is how a server
 * learns which protocol era it serves.
 */
export class SharedTransport extends PerRequestHTTPServerTransport {
  private lastId = 0;
  private readonly waiting = new Map<unknown, (response: JSONRPCMessage) => void>();

  constructor(private readonly classification: MessageClassification) {
    super({ classification });
  }

  async serve(server: Server): Promise<void> {
    await server.connect(this);
    // Only requests come this way. The SDK would first try each as a response, twice, which costs
    // more than the gate's decisions. This method is private, so the SDK's version is pinned.
    const dispatch = server['_onrequest'] as (message: object, extra?: MessageExtraInfo) => void;
    this.onmessage = dispatch.bind(server);
  }

  /** Clients' ids collide, so the server sees one of our own. */
  exchange(request: JSONRPCRequest, authInfo: AuthInfo): Promise<JSONRPCMessage> {
    return new Promise((resolve) => {
      const id = ++this.lastId;
      this.waiting.set(id, (response) => resolve({ ...response, id: request.id }));
      try {
        this.onmessage?.({ ...request, id }, { classification: this.classification, authInfo });
      } catch (error) {
        this.waiting.delete(id);
        throw error;
      }
    });
  }

  override send(message: JSONRPCMessage): Promise<void> {
    if ('id' in message && !('method' in message)) {
      this.waiting.get(message.id)?.(message);
      this.waiting.delete(message.id);
    }
    return Promise.resolve();
  }
}
