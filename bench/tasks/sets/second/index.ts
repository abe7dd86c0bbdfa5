import { GITEA_CHANGES } from "./gitea-changes.ts";
import { GITEA_QUESTIONS } from "./gitea-questions.ts";
import { JUPYTER_TASKS } from "./jupyter.ts";
import { PREFECT_CHANGES } from "./prefect-changes.ts";
import { PREFECT_QUESTIONS } from "./prefect-questions.ts";

/** Kept apart, for a repeat after mending what the first set showed. */
export const SECOND_SET = [
  GITEA_QUESTIONS,
  GITEA_CHANGES,
  JUPYTER_TASKS,
  PREFECT_QUESTIONS,
  PREFECT_CHANGES,
].flat();
