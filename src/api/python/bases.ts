import { setOf } from "../../base/text.ts";

const MAPPING = "get items keys values";
const MUTABLE_MAPPING = `${MAPPING} clear pop popitem setdefault update`;
const DICT = `${MUTABLE_MAPPING} copy fromkeys`;
const MUTABLE_SEQUENCE = "count index append clear extend insert pop remove reverse";
const STREAM = `close closed detach encoding errors fileno flush isatty newlines read read1 readable readall readinto
  readinto1 readline readlines seek seekable tell truncate writable write writelines`;

const EMPTY =
  setOf(`object ABC Generic Protocol TypedDict Callable Hashable Sized Container Collection Iterable Iterator
  AsyncIterable AsyncIterator ContextManager AsyncContextManager AbstractContextManager AbstractAsyncContextManager`);

const MEMBERS = new Map(
  Object.entries({
    Mapping: MAPPING,
    MutableMapping: MUTABLE_MAPPING,
    dict: DICT,
    Dict: DICT,
    Sequence: "count index",
    MutableSequence: MUTABLE_SEQUENCE,
    list: `${MUTABLE_SEQUENCE} copy sort`,
    List: `${MUTABLE_SEQUENCE} copy sort`,
    OrderedDict: `${DICT} move_to_end`,
    defaultdict: `${DICT} default_factory`,
    MutableSet: "add clear discard isdisjoint pop remove",
    IOBase: STREAM,
    RawIOBase: STREAM,
    BufferedIOBase: STREAM,
    TextIOBase: STREAM,
    Thread: "daemon getName ident isDaemon is_alive join name native_id run setDaemon setName start",
    tuple: "count index",
    NamedTuple: "count index",
    Enum: "name value",
    IntEnum: "name value",
    Flag: "name value",
    IntFlag: "name value",
  }),
);

const STANDARD =
  /^((typing|typing_extensions|collections(?:\.abc)?|abc|enum|contextlib|io|threading|builtins)\.)?(\w+)$/;

/** What a class inherits from a base of the standard library, by its full name. Null for any other. */
export function standardMembers(base: string): string[] | null {
  const name = STANDARD.exec(base)?.[3] ?? "";
  if (EMPTY.has(name)) return [];
  if (/(Error|Exception|Warning)$/.test(name)) return ["args", "errno", "strerror", "filename"];
  return MEMBERS.get(name)?.split(/\s+/) ?? null;
}

/** Whether a base leaves the constructor to the next one. */
export const isMarker = (base: string): boolean => /\b(object|ABC|Generic|Protocol)$/.test(base);
