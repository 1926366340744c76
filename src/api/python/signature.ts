import type { Node } from "web-tree-sitter";
import { setOf } from "../../base/text.ts";
import type { Parameter, Signature } from "../types.ts";

/** Any other decorator may hand back something that is called differently. */
const KEEP_SIGNATURE = setOf(`staticmethod classmethod abstractmethod overload final override deprecated cache lru_cache
  contextmanager asynccontextmanager no_type_check total_ordering runtime_checkable`);

export const keepSignature = (decorators: string[]): boolean => decorators.every((name) => KEEP_SIGNATURE.has(name));

/** `@functools.lru_cache(2)` is `lru_cache`. */
export const calledName = (text: string): string => /^@?(?:\w+\.)*(\w*)/.exec(text)?.[1] ?? "";

/** A bound function is given its first argument by Python. */
export function signatureOf(definition: Node, isBound: boolean): Signature {
  const parameters: Parameter[] = [];
  const more = { position: false, name: false };
  let by: Parameter["by"] = "either";
  for (const node of definition.childForFieldName("parameters")?.namedChildren ?? []) {
    const { type, text: name } = node.type.endsWith("_parameter") ? (node.firstNamedChild ?? node) : node;
    if (type === "identifier") {
      const required = !node.type.includes("default");
      parameters.push({ name, required, by: by === "either" && name.startsWith("__") ? "position" : by });
    }
    if (type === "positional_separator") for (const earlier of parameters) earlier.by = "position";
    if (type === "keyword_separator" || type === "list_splat_pattern") by = "name";
    more.position ||= type === "list_splat_pattern";
    more.name ||= type === "dictionary_splat_pattern";
  }
  if (isBound && parameters[0]?.by !== "name") parameters.shift();
  return { parameters: parameters.filter((each) => !isInternal(each)), more };
}

const isInternal = ({ name, required, by }: Parameter): boolean =>
  name.startsWith("_") && !required && by !== "position";

/** The constructor that `@dataclass` writes, unless the class asks for more than plain fields. */
export function dataclassSignatures(decorator: string, body: Node): Signature[] | undefined {
  const fields = body.namedChildren.flatMap(({ firstNamedChild: field }) => {
    const type = field?.type === "assignment" ? field.childForFieldName("type") : null;
    return field && type && !type.text.includes("ClassVar") ? [field] : [];
  });
  if (/\binit\s*=/.test(decorator) || fields.some(({ text }) => /\b(init|kw_only)\s*=|KW_ONLY/.test(text))) return;
  const parameters = fields.map((field): Parameter => {
    const value = field.childForFieldName("right")?.text;
    return {
      name: field.firstNamedChild?.text ?? "",
      required: !value || (calledName(value) === "field" && !value.includes("default")),
      by: /kw_only\s*=\s*True/.test(decorator) ? "name" : "either",
    };
  });
  return [{ parameters: parameters.filter((each) => !isInternal(each)), more: { position: false, name: false } }];
}
