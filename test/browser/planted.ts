import { bash, edit, jsonl, PYTEST_FAIL, say, user } from "../support/transcript.ts";

export const MARKUP =
  '</title></script></style>"><img src=//127.0.0.1:9/a onerror=document.title=1><script>document.title=1</script>';
/** Markup that can stand in a file's name. */
const TAG = "<img src=x onerror=document.title=1>";

/** A session with markup wherever a transcript's text reaches the page. */
export const planted = () =>
  jsonl(
    [
      user(`Fix ${MARKUP}`, { gitBranch: TAG }),
      edit(`/home/${TAG}/${TAG}.py`),
      bash(`pytest -k '${MARKUP}'`, `${PYTEST_FAIL} ${MARKUP}`, 1),
      bash(`git commit -am '${MARKUP}'`, `[main 4be19c2] ${MARKUP}`),
      say(`All tests pass in \`${TAG}\`.\n\nCommitted as 4be19c2.`),
    ],
    `/home/${TAG}`,
  );
