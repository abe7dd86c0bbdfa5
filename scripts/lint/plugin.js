// Lint rules that keep the folders of src/ importing one way. `.oxlintrc.json` sets them up.
import { OWN_FILES, readCrossings, sourceDirOf, visitCrossings } from "./imports.js";

const label = (entry) => (entry === OWN_FILES ? "the files of src/" : `src/${entry}/`);

/**
 * The top level of src/. Each option is one program's layers, lowest first, and a list in it is folders that
 * share a layer. A folder may import only from a lower layer of a program that it is part of.
 */
const layers = {
  meta: { schema: { type: "array", items: { type: "array" } } },
  create: (context) =>
    visitCrossings(context, ({ folder, from, to }, node) => {
      const isAllowed = (program) => {
        const layerOf = (entry) => program.findIndex((layer) => [layer].flat().includes(entry));
        return layerOf(to) !== -1 && layerOf(to) < layerOf(from);
      };
      if (folder !== "" || context.options.some(isAllowed)) return;
      context.report({
        node,
        message: `Imports from ${label(to)} are not allowed in ${label(from)}. The order is in .oxlintrc.json.`,
      });
    }),
};

/** The shortest chain of imports that leads from the entry `start` of a folder to its sibling `goal`. */
function chainBetween(crossings, start, goal) {
  const chains = new Map([[start, []]]);
  for (const [entry, chain] of chains) {
    for (const crossing of crossings)
      if (crossing.from === entry && !chains.has(crossing.to)) chains.set(crossing.to, [...chain, crossing]);
  }
  return chains.get(goal);
}

/** Read once in a run. */
let crossingsByFolder;

/** Below the top level any order will do, as long as there is one. */
const noFolderCycle = {
  create: (context) =>
    visitCrossings(context, ({ folder, from, to }, node) => {
      if (folder === "") return;
      crossingsByFolder ??= Map.groupBy(readCrossings(sourceDirOf(context)), (each) => each.folder);
      const back = chainBetween(crossingsByFolder.get(folder) ?? [], to, from);
      if (!back) return;
      const imports = back.map(({ file, target }) => `${file} imports ${target}`).join(", and ");
      context.report({ node, message: `This makes a cycle of folders in src/${folder}/, since ${imports}.` });
    }),
};

export default { meta: { name: "postern" }, rules: { layers, "no-folder-cycle": noFolderCycle } };
