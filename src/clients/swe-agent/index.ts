import { asList, asObject } from "../../base/json.ts";
import type { DocumentClient } from "../client.ts";
import { readTrajectory } from "./reader.ts";

export const sweAgent: DocumentClient = {
  id: "swe-agent",
  title: "SWE-agent",
  recognisesDocument(root) {
    const step = asObject(asList(asObject(root).trajectory)[0]);
    return typeof step.action === "string" && "observation" in step && "thought" in step;
  },
  readDocument: readTrajectory,
};
