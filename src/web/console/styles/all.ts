import approval from "../../approval/approval.css";
import activity from "./activity.css";
import bar from "./bar.css";
import base from "./base.css";
import lists from "./lists.css";
import phone from "./phone.css";
import servers from "./servers.css";
import tool from "./tool.css";

/** Later sheets override earlier ones. */
export const style = [base, bar, servers, lists, tool, activity, approval, phone].join("");
