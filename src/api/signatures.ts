import type { Said } from "../base/said.ts";
import { say } from "../messages/say.ts";
import type { Parameter, Signature } from "./types.ts";

type Faults = Record<"required" | "removed" | "unplaced", string[]>;

const sizeOf = (faults: Faults): number => Object.values(faults).flat().length;
const positional = ({ parameters }: Signature): Parameter[] => parameters.filter(({ by }) => by !== "name");
const named = ({ parameters }: Signature, name: string): Parameter | undefined =>
  parameters.find((each) => each.by !== "position" && each.name === name);

/** How a call that was right has become wrong; null if each old overload is still served by some new one. */
export function howChanged(before: Signature[] = [], after: Signature[] = []): Said | null {
  for (const old of before) {
    const [closest] = after.map((now) => faultsOf(old, now)).sort((a, b) => sizeOf(a) - sizeOf(b));
    if (closest && sizeOf(closest) > 0) return say("api.parameters", closest);
  }
  return null;
}

function faultsOf(old: Signature, now: Signature): Faults {
  const names = (parameters: Parameter[]): string[] => [...new Set(parameters.map(({ name }) => name))];
  const unplaced = lostPlaces(old, now);
  const unnamed = now.more.name ? [] : old.parameters.filter(({ by, name }) => by !== "position" && !named(now, name));
  // Where a catch-all gives way to more parameters, they are likely to be what it took.
  const lostRest =
    !old.untyped && old.more.position && !now.more.position && now.parameters.length <= old.parameters.length;
  return {
    required: names(newlyRequired(old, now)),
    removed: [
      ...names([...unplaced.filter(({ name }) => !named(now, name)), ...unnamed]),
      ...(lostRest ? ["..."] : []),
    ],
    unplaced: names(unplaced.filter(({ name }) => named(now, name))),
  };
}

function newlyRequired(old: Signature, now: Signature): Parameter[] {
  const wasGiven = (parameter?: Parameter): boolean => !!parameter && (parameter.required || !!old.untyped);
  const [oldPlaces, places] = [positional(old), positional(now)];
  const unmet = now.parameters.filter((parameter) => {
    const earlier = parameter.by === "position" ? undefined : named(old, parameter.name);
    // Whatever `*args, **kwargs` were handed on to may have required it all along.
    const isOpenEnded = old.more.position && (old.untyped || (old.more.name && !earlier));
    return parameter.required && !isOpenEnded && !wasGiven(earlier ?? oldPlaces[places.indexOf(parameter)]);
  });
  // One that is put in front pushes the others along, but it is the one to name.
  const fresh = now.parameters.filter(({ name, required }) => required && !isIn(old, name));
  const isPushed = unmet.some(({ name }) => old.parameters.some((each) => each.name === name && wasGiven(each)));
  return isPushed && fresh.length > 0 ? fresh : unmet;
}

/** The parameters for which there is no position left. */
function lostPlaces(old: Signature, now: Signature): Parameter[] {
  const [oldPlaces, places] = [positional(old), positional(now)];
  const lost = now.more.position ? 0 : oldPlaces.length - places.length;
  if (lost <= 0) return [];
  return oldPlaces
    .filter(({ name }) => !places.some((each) => each.name === name))
    .slice(-lost)
    .filter(({ unused }) => !unused);
}

const isIn = ({ parameters }: Signature, name: string): boolean => parameters.some((each) => each.name === name);
