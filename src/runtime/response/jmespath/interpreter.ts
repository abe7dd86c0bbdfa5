import { type compile, type JSONValue, TreeInterpreter, TYPE_NUMBER } from "@jmespath-community/jmespath";
import {
  add,
  compare,
  divide,
  floorDivide,
  isNumeric,
  multiply,
  negate,
  type Numeric,
  remainder,
} from "../../../formats/json/decimal.ts";
import { isExactNumber } from "../../../formats/json/exact.ts";
import { areEqual, exactFunctions } from "./functions.ts";

export type Expression = ReturnType<typeof compile>;
type Interpreter = typeof TreeInterpreter;

const ARITHMETIC: Record<string, (a: Numeric, b: Numeric) => Numeric> = {
  Plus: add,
  Minus: (a, b) => add(a, negate(b)),
  Multiply: multiply,
  Star: multiply,
  Divide: divide,
  Div: floorDivide,
  Modulo: remainder,
};

function compared(operator: string, a: unknown, b: unknown): boolean | null {
  if (operator === "EQ" || operator === "NE") return areEqual(a, b) === (operator === "EQ");
  if (!isNumeric(a) || !isNumeric(b)) return null;
  const order = compare(a, b);
  return order === 0 ? operator.endsWith("E") : order > 0 === operator.startsWith("G");
}

function calculated(operator: string, a: unknown, b: unknown): JSONValue {
  if (!isNumeric(a) || !isNumeric(b)) throw new TypeError("Expected numbers.");
  return ARITHMETIC[operator]?.(a, b) as JSONValue;
}

/** The library's interpreter, which knows only doubles, with exact numbers as numbers too. */
export class ExactInterpreter extends (TreeInterpreter.constructor as new () => Interpreter) {
  constructor() {
    super();
    const runtime = this.runtime as unknown as { getTypeName(value: unknown): unknown };
    const typeOf = runtime.getTypeName.bind(runtime);
    runtime.getTypeName = (value) => (isExactNumber(value) ? TYPE_NUMBER : typeOf(value));
    for (const [name, exact] of Object.entries(exactFunctions((node, item) => this.visit(node, item)))) {
      const entry = this.runtime._functionTable[name];
      if (entry) entry._func = (args) => (exact as (...args: unknown[]) => JSONValue)(...args);
    }
  }

  override withScope(scope: Parameters<Interpreter["withScope"]>[0]): Interpreter {
    const inner = new ExactInterpreter();
    return Object.assign(inner, super.withScope(scope), { runtime: inner.runtime });
  }

  override visit(
    node: Expression,
    value: Parameters<Interpreter["visit"]>[1],
  ): ReturnType<Interpreter["visit"]> {
    switch (node.type) {
      case "Comparator":
        return compared(node.name, this.visit(node.left, value), this.visit(node.right, value));
      case "Arithmetic":
        return calculated(node.operator, this.visit(node.left, value), this.visit(node.right, value));
      case "Unary":
        return calculated(node.operator, 0, this.visit(node.operand, value));
      case "ValueProjection": {
        // The library would take an exact number for an object.
        const base = this.visit(node.left, value);
        return isExactNumber(base) ? null : super.visit({ ...node, left: { type: "Identity" } }, base);
      }
      default:
        return super.visit(node, value);
    }
  }
}
