import { unescape as unescapeUrl } from "node:querystring";

interface Place {
  file: string | null;
  line: number | null;
}

const FRAME = /^(.+\.[a-z]{1,6}):(?:line)?(\d+)/i;
const SOURCE_FILE =
  /\.([cm]?[jt]sx?|vue|svelte|py|rb|go|rs|java|kt|scala|groovy|cs|fs|vb|php|swift|exs?|dart|c|cc|cpp|h)$/;
const FOREIGN =
  /node_modules|site-packages|[\\/]gems[\\/]|^\/rustc\/|\.cargo[\\/]|\/go\/(src|pkg)\/|^(node:|internal\/)/;
const TEST_FILE = /(^|[\\/._-])(tests?|specs?)[\\/._-]|(Tests?|Spec|IT)\.\w+$/;

/** Where a test failed. A line from its stack beats the line that the report gives, which is the declaration's. */
export function locate(message: string, known: Place & { group: string | null }): Place {
  const frames = framesOf(message);
  if (known.file) {
    const own = frames.find(({ file }) => baseName(file) === baseName(known.file ?? ""));
    return { file: known.file, line: own?.line ?? known.line };
  }
  const className = known.group?.split(".").at(-1)?.split("$")[0];
  const frame =
    frames.find(({ file }) => baseName(file).split(".")[0] === className) ??
    frames.find(({ file }) => TEST_FILE.test(file)) ??
    frames[0];
  return frame ?? { file: null, line: null };
}

function framesOf(message: string): { file: string; line: number }[] {
  const spelledAlike = message.replaceAll(":line ", ":").replace(/File "([^"\n]+)", line /g, "$1:");
  return spelledAlike.split("\n").flatMap((text) => {
    // Only a Node frame shows where a path with spaces in it starts.
    const whole = /^(?:at )?(?:[^(]*\()?((?:file:\/\/)?\/[^:]+:\d+):\d+\)?(?: \{)?$/.exec(text.trimStart())?.[1];
    return (whole ? [whole] : text.split(/[\s()[\]'"`]+/)).flatMap((word) => {
      const [, path = "", line] = FRAME.exec(word.slice(0, 500)) ?? [];
      if (!SOURCE_FILE.test(path) || FOREIGN.test(path) || /^https?:/.test(path)) return [];
      return { file: path.startsWith("file://") ? unescapeUrl(path.slice(7)) : path, line: Number(line) };
    });
  });
}

const baseName = (path: string): string => path.split(/[\\/]/).at(-1) ?? path;
