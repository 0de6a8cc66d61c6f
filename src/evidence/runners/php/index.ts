import type { Runner } from "../runner.ts";
import { pest } from "./pest.ts";
import { phpstan } from "./phpstan.ts";
import { phpunit } from "./phpunit.ts";

export const PHP_RUNNERS: readonly Runner[] = [phpunit, pest, phpstan];
