import { OUTCOMES } from "../../../../runtime/activity/model/outcomes.ts";
import { linkTo } from "../../shared/place.ts";
import { serversOf, type Viewer } from "../viewer.ts";
import { outcomeLabel } from "./calls.tsx";
import { PERIODS } from "./period.ts";

type Choices = [value: string, label: string][];

const Select = ({
  label,
  name,
  value = "",
  choices,
}: {
  label: string;
  name: string;
  value?: string;
  choices: Choices;
}) => (
  <div>
    <label for={`by-${name}`}>{label}</label>
    <select id={`by-${name}`} name={name}>
      {choices.map(([each, text]) => (
        <option value={each} selected={each === value}>
          {text}
        </option>
      ))}
    </select>
  </div>
);

const Text = ({ label, name, value }: { label: string; name: string; value?: string }) => (
  <div>
    <label for={`by-${name}`}>{label}</label>
    <input
      id={`by-${name}`}
      name={name}
      value={value}
      placeholder="Any"
      autocapitalize="off"
      spellcheck={false}
    />
  </div>
);

export function Filters({ viewer }: { viewer: Viewer }) {
  const { period, server, tool, caller, outcome } = viewer.place;
  // The log may name a server that has since been removed.
  const servers = new Set([
    ...serversOf(viewer).map((access) => access.server.info.name),
    ...(server ? [server] : []),
  ]);
  const outcomes: Choices = [
    ["", "Any"],
    ["failed", "Any failure"],
    ...OUTCOMES.map((each): Choices[number] => [each, outcomeLabel(each)]),
  ];
  return (
    <form id="activity-filters" class="filters" aria-label="Filters">
      <Select
        label="Period"
        name="period"
        value={period}
        choices={PERIODS.map(({ name, label }) => [name, label])}
      />
      <Select label="Outcome" name="outcome" value={outcome} choices={outcomes} />
      <Select
        label="Server"
        name="server"
        value={server}
        choices={[["", "Any"], ...[...servers].map((name): Choices[number] => [name, name])]}
      />
      <Text label="Tool" name="tool" value={tool} />
      {viewer.caller.role === "owner" && <Text label="Caller" name="caller" value={caller} />}
      <div class="apply">
        <button>Show</button>
        {(server || tool || caller || outcome) && <a href={linkTo({ view: "activity", period })}>Clear</a>}
      </div>
    </form>
  );
}
