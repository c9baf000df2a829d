title: proviso
description: State what a function promises, and get a proof or the simplest input that breaks it. It all runs in your browser.
parts:
  13-saying-what-you-mean.md: Proving programs
summaries:
  01-first-contract.md: Say what a function needs and what it promises, then break the promise.
  02-counterexamples.md: What a failing call tells you, and whether to mend the code or the contract.
  03-check.md: Fuzzing, shrinking and seeds, and what passing tests can’t show.
  04-prove.md: Fourier–Motzkin elimination on paper, and why whole numbers need more.
  05-branches-and-calls.md: How a proof follows each path, and what a caller may assume.
  06-recursion.md: Why a function may rely on its own promise, and whether it ever returns.
  07-loops.md: The fact that holds on every turn, and how to write one when it can’t be guessed.
  08-overflow.md: The failures that need no contract to describe them.
  09-replay.md: Record the dice, the clock and the input, so that a failure happens again.
  10-weak-contracts.md: How a contract can hold and tell you nothing, and how to measure that.
  11-the-loop.md: The verifier in a terminal, in a build, and as a coding agent’s tool.
  12-three-dialects.md: AILANG, Ingle and Calor, side by side.
  13-saying-what-you-mean.md: Every element, some element, the value before, and a definition of your own.
  14-when-the-proof-stops.md: Telling a weak invariant from a missing lemma, and both from a false claim.
  15-invariants-by-hand.md: Three recipes, for a maximum, a binary search and fast powers.
  16-termination.md: A number that falls on every pass, and the runs that never end.
  17-lemmas-and-induction.md: The laws of lists, and why a stronger claim can be easier to prove.
  18-sorting.md: In order, and the same elements, on lists and in place.
  19-trees.md: A search tree and a queue, and the facts that every operation must keep.
  20-a-compiler.md: An optimiser and a stack machine, proved to keep a program’s meaning.
  21-bits-and-bytes.md: Masks, fields and tricks, with contracts in plain arithmetic.
  22-aliases-and-effects.md: Two names for one array, and a world that changes between two looks.
  23-a-real-project.md: Several files, a baseline, an editor, and what to hand to an agent.
  24-inside-the-prover.md: Guess and check, certificates, and what you still have to trust.
  deep-dives/safe-subtraction.md: One line of code, and all that its promise leaves unsaid.
  deep-dives/escalation-guard.md: Three sensible tables that combine to grant too much.
  deep-dives/day-of-the-year.md: Calendar lemmas for every year, and the leap-year bug that they miss.
  deep-dives/payroll.md: Nine functions from an hourly rate to take-home pay. One bug is caught, and two survive.
  deep-dives/contract-study.md: A published test of coding agents with a verifier, and 26 tasks to run it again.
  deep-dives/safety-study.md: Contracts against guard clauses. What a published score measures, and what it leaves out.
  reference/playground.md: Trying calls, stepping through runs, sharing, and the keys.
  reference/installing.md: From a clone, an archive or go install, with shell completions.
  reference/command-line.md: Every command, flag and exit status.
  reference/tests.md: Inline tests and properties, and keeping a counterexample as a test.
  reference/editors.md: Verdicts as you type, in VS Code, Neovim or any editor with a language client.
  reference/ci.md: Annotations on pull requests, SARIF, baselines and a pre-commit hook.
  reference/mcp.md: The verifier as a set of tools, over the Model Context Protocol.
  reference/json.md: Every field of the report that scripts read.
  reference/errors.md: Each error code, with a program that causes it.
  reference/limits.md: How large a program, a run and a report may be.
  reference/ailang.md: The part of the functional language that proviso reads, and where it differs.
  reference/ingle.md: The part of the imperative language that proviso reads, and where it differs.
  reference/calor.md: The part of the tagged language that proviso reads, and where it differs.
  reference/specifications.md: Invariants, quantifiers, lemmas and ghost code, in comments that every dialect shares.
  reference/trust.md: What each verdict means, what is checked, and the evidence.
  reference/prover.md: What the prover knows, the order in which it tries things, and what stays TESTED.
  reference/fuzzing.md: Where inputs come from, and what makes one counterexample simpler than another.
  reference/replay.md: What a tape records, and its file format.
  reference/strength.md: Finding the bugs that a contract would let through.
  reference/benchmark-suites.md: Set a model, an agent or yourself the two suites of tasks, and read the scores.
  reference/books.md: Turn a folder of Markdown into a site like this one.
  reference/exercises.md: How to write one, what passes, and where a reader’s work is kept.
  reference/embedding.md: Put a live example or an exercise on any page with one script tag.
  reference/sharing.md: Permalinks, short links, and the service that keeps them.
  reference/deploying.md: Publish the site on a static host, on Cloudflare or on a server of your own.
  reference/javascript-api.md: Call the engine from a page of your own.
  reference/go-api.md: The verifier as a library.
  reference/architecture.md: How the source is laid out, and why.
  reference/solver.md: The search for a proof, its certificate, and the small program that checks it.
  reference/performance.md: How large the download is and how fast the verdicts come, with the method for each figure.
order:
  - deep-dives/safe-subtraction.md
  - deep-dives/escalation-guard.md
  - deep-dives/day-of-the-year.md
  - deep-dives/payroll.md
  - deep-dives/contract-study.md
  - deep-dives/safety-study.md
  - reference/playground.md
  - reference/installing.md
  - reference/command-line.md
  - reference/tests.md
  - reference/editors.md
  - reference/ci.md
  - reference/mcp.md
  - reference/json.md
  - reference/errors.md
  - reference/limits.md
  - reference/ailang.md
  - reference/ingle.md
  - reference/calor.md
  - reference/specifications.md
  - reference/trust.md
  - reference/prover.md
  - reference/fuzzing.md
  - reference/replay.md
  - reference/strength.md
  - reference/benchmark-suites.md
  - reference/books.md
  - reference/exercises.md
  - reference/embedding.md
  - reference/sharing.md
  - reference/deploying.md
  - reference/javascript-api.md
  - reference/go-api.md
  - reference/architecture.md
  - reference/solver.md
  - reference/performance.md
