import { GITEA_CHANGES } from "./gitea-changes.ts";
import { GITEA_QUESTIONS } from "./gitea-questions.ts";
import { JUPYTER_TASKS } from "./jupyter.ts";
import { PREFECT_TASKS } from "./prefect.ts";

export const FIRST_SET = [...GITEA_QUESTIONS, ...GITEA_CHANGES, ...JUPYTER_TASKS, ...PREFECT_TASKS];
