export class Refusal extends Error {
  constructor(status, message, errors) {
    super(message);
    Object.assign(this, { status, errors });
  }
}

export const invalid = (field, code, message) => new Refusal(422, "Validation Failed", [{ field, code, message }]);

export function must(found) {
  if (found) return found;
  throw new Refusal(404, "Not Found");
}

export function withinLimit({ body }, limit) {
  if (body?.length > limit) throw invalid("body", "custom", `body is too long (maximum is ${limit} characters)`);
}

export function page(items, query, wrap = (slice) => slice) {
  const [size, number] = [Math.min(100, Number(query.get("per_page") ?? 30)), Number(query.get("page") ?? 1)];
  return {
    body: wrap(items.slice((number - 1) * size, number * size)),
    next: items.length > number * size && number + 1,
  };
}
