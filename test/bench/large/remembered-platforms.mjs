/**
 * Makes the server ask the sandbox each question once, and keep its own changes in memory. The
 * tools and their proposals stay the shipped ones, and 100,000 writes take minutes, not an hour.
 */
export function rememberPlatforms(connections) {
  const openLive = connections.open.bind(connections);
  const answers = new Map();
  const changes = new Map();

  connections.open = (tenantId, account) => {
    const ask = (method, ...args) => {
      const question = JSON.stringify([account.id, method, args]);
      if (!answers.has(question)) {
        answers.set(
          question,
          openLive(tenantId, account).then((client) => client[method](...args)),
        );
      }
      return answers.get(question);
    };
    const own = {
      // oxlint-disable-next-line unicorn/no-thenable -- Without it, the proxy would pass for a promise.
      then: undefined,
      restsOn: undefined,
      rehearse: () => Promise.resolve([]),
      async findCampaign(id) {
        const listed = await ask('listCampaigns', { includeRemoved: false });
        const campaign = listed.find((each) => each.id === id);
        if (!campaign) return undefined;
        const { status = campaign.status, micros = campaign.budget.micros } =
          changes.get(`${account.id}/${id}`) ?? {};
        const budget = { ...campaign.budget, micros: BigInt(micros) };
        return { ...campaign, status, budget, sharesBudgetWith: [] };
      },
      send(change) {
        const name = `${account.id}/${change.campaignId}`;
        changes.set(name, { ...changes.get(name), ...change });
        return Promise.resolve({ outcome: 'applied', landed: {} });
      },
    };
    const get = (_, method) => (method in own ? own[method] : (...args) => ask(method, ...args));
    return Promise.resolve(new Proxy({}, { get }));
  };
}
