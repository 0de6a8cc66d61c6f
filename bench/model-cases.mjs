// Made-up prompts for model-requirements.mjs. `expected` is what a careful reader would check, `allowed` is also true
// to the prompt, and anything else that is kept counts as invented. A case that expects nothing is a trap.

/** The names in the imagined project. */
export const KNOWN = `RateLimiter parseDate loadConfig startServer renderRow escapeHtml fetchUser legacyLogin
  retry_request send_invoice MAX_RETRIES validateToken cache logging main`.split(/\s+/);

export const CASES = [
  { text: "Could you write a formatMoney helper? The totals look wrong.", expected: ["symbol_exists(formatMoney)"] },
  { text: "We need a function called slugify.", expected: ["symbol_exists(slugify)"] },
  { text: "Nobody hits the limits any more. Get rid of the rate limiter.", expected: ["!symbol_exists(RateLimiter)"] },
  { text: "legacyLogin has to go.", expected: ["!symbol_exists(legacyLogin)"] },
  {
    text: "Rename fetchUser to loadUser everywhere.",
    expected: ["!symbol_exists(fetchUser)", "symbol_exists(loadUser)"],
  },
  {
    text: "Have startServer call loadConfig before it listens.",
    expected: ["calls(startServer, loadConfig)"],
    allowed: ["has_inbound_edge(loadConfig)"],
  },
  {
    text: "renderRow should use escapeHtml, since names can hold tags.",
    expected: ["calls(renderRow, escapeHtml)"],
    allowed: ["has_inbound_edge(escapeHtml)"],
  },
  { text: "send_invoice must no longer call retry_request.", expected: ["!calls(send_invoice, retry_request)"] },
  { text: "parseDate broke twice this month. Add unit tests for parseDate.", expected: ["test_references(parseDate)"] },
  { text: "Please wire up validateToken, nothing uses it yet.", expected: ["has_inbound_edge(validateToken)"] },
  { text: "I'd like a --dry-run flag.", expected: ["literal_in_body(--dry-run)"] },
  { text: "Bump MAX_RETRIES from 3 to 5.", expected: ["literal_in_body(5, MAX_RETRIES)"] },
  {
    text: "Create docs/setup.md. Then delete scripts/old-deploy.sh.",
    expected: ["file_exists(docs/setup.md)", "!file_exists(scripts/old-deploy.sh)"],
  },
  {
    text: "Update README.md but leave package.json alone.",
    expected: ["file_changed(README.md)", "file_untouched(package.json)"],
  },
  { text: "Don't touch src/schema.sql, it is generated.", expected: ["file_untouched(src/schema.sql)"] },
  {
    text: "Make the table sortable. No new dependencies. Run `npm run lint` when you are done.",
    expected: ["no_new_dependencies()", "command_run(npm run lint)"],
  },
  { text: "It would be great to be rid of legacyLogin at last.", expected: ["!symbol_exists(legacyLogin)"] },
  { text: "Why does loadConfig call parseDate? Should we remove it?", expected: [] },
  { text: "startServer calls loadConfig, and I deleted src/old.ts yesterday.", expected: [] },
  { text: "Please don't remove parseDate.", expected: [], allowed: ["symbol_exists(parseDate)"] },
  { text: "If the cache turns out to be slow, we could drop RateLimiter later.", expected: [] },
  { text: "Remove the logging from renderRow.", expected: [] },
  { text: "Make it faster and clean things up a bit.", expected: [] },
  { text: "Thanks, looks good!", expected: [] },
  { text: 'The old ticket said "delete config.yaml", which was a mistake.', expected: [] },
  { text: "## Out of scope\n- Remove legacyLogin\n- Add a --watch flag", expected: [] },
];
