import type { Node } from "web-tree-sitter";
import { wordsOf } from "../difference.ts";
import type { Parameter, Signature } from "../types.ts";
import { field, partsOf, type Shape } from "./shapes.ts";

const patternOf = (node: Node): Node => field(node, "pattern") ?? field(node, "left") ?? node;
const isRest = (node: Node): boolean => patternOf(node).type === "rest_pattern";

/** Such as `...args: Parameters<F>`, which may stand for any list of parameters. */
const hidesList = (node: Node): boolean =>
  isRest(node) && !/^$|\[\]$|^:\s*(any$|(Readonly)?Array<)/.test(field(node, "type")?.text ?? "");

export const isTyped = (file: string): boolean => /\.[cm]?tsx?$/.test(file);

/** Adds a function's signature to its shape. */
export function addSignature(shape: Shape, node: Node): void {
  shape.callable = true;
  const list = field(node, "parameters");
  // Overloads come first, and hide the function that implements them.
  if (list?.hasError || (shape.signatures && field(node, "body"))) return;
  const single = field(node, "parameter");
  const all = (single ? [single] : partsOf(list)).filter((each) => patternOf(each).type !== "this");
  const parameters = all.filter((each) => !isRest(each)).map(parameterOf);
  const signature: Signature = { parameters, more: { position: all.some(isRest), name: false } };
  if (all.some(hidesList)) signature.untyped = true;
  if (!isTyped(shape.file)) {
    signature.untyped = true;
    const words = wordsOf(node.text);
    signature.more.position ||= words.includes("arguments");
    for (const each of parameters) each.unused = words.filter((word) => word === each.name).length === 1;
  }
  shape.signatures = [...(shape.signatures ?? []), signature];
}

function parameterOf(node: Node): Parameter {
  const pattern = patternOf(node);
  const mayBeVoid = /^:\s*void$|\|\s*void$|^:\s*void\s*\|/.test(field(node, "type")?.text ?? "");
  return {
    name: pattern.type === "identifier" ? pattern.text : pattern.type === "array_pattern" ? "[…]" : "{…}",
    required: node.type === "required_parameter" && !field(node, "value") && !mayBeVoid,
    by: "position",
  };
}
