// The HTTP API, and the view that the address holds so that it can be shared and gone back to.

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export const keepToken = (token) => sessionStorage.setItem("token", token);

export async function request(path, query = {}, options = {}) {
  const given = Object.entries(query).filter(([, value]) => value);
  const token = sessionStorage.getItem("token");
  let response;
  try {
    response = await fetch(`api/${path}?${new URLSearchParams(given)}`, {
      headers: token ? { Authorization: `Bearer ${token}` } : {},
      signal: AbortSignal.timeout(20000),
      ...options,
    });
  } catch {
    throw new Refusal(0, "The worker does not answer. This page keeps trying.");
  }
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({ error: `Error ${response.status}.` }));
  throw new Refusal(response.status, problem.error);
}

export const get = async (path, query, options) => (await request(path, query, options)).json();

export function currentView() {
  const address = new URLSearchParams(location.hash.slice(1));
  const entities = address.getAll("entity");
  return {
    by: "aspects",
    sort: "mentions",
    ...Object.fromEntries(address),
    entities: entities.length ? entities : [""],
  };
}

export function navigate(changes) {
  const address = new URLSearchParams(location.hash.slice(1));
  for (const [name, values] of Object.entries(changes)) {
    address.delete(name);
    for (const value of [values].flat()) address.append(name, value);
  }
  location.hash = address;
}
