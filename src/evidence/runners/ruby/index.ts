import type { Runner } from "../runner.ts";
import { minitest } from "./minitest.ts";
import { rspec } from "./rspec.ts";
import { rubocop } from "./rubocop.ts";

export const RUBY_RUNNERS: readonly Runner[] = [rspec, minitest, rubocop];
