// Draws proofs from the data of proof.go. A part is made only when it is opened.
"use strict";
const { atoms, rules, goals, supports } = JSON.parse(document.getElementById("proofs").textContent);

// Strings among the children become text nodes, never markup.
function element(tag, className, ...children) {
  const e = document.createElement(tag);
  if (className) e.className = className;
  e.append(...children);
  return e;
}
const bold = text => element("b", "", text);
const quiet = text => element("span", "quiet", text);
const measure = text => element("span", "measure", text);
const spaced = parts => parts.filter(Boolean).flatMap(part => [part, " "]);
const line = (...parts) => element("div", "line", ...spaced(parts));

function foldable(parts, contents, open) {
  const details = element("details", "", element("summary", "", ...spaced(parts)));
  const draw = () => {
    if (!details.open || details.children.length > 1) return;
    const inside = element("div", "inside");
    for (const part of contents()) inside.append(part);
    details.append(inside);
  };
  details.addEventListener("toggle", draw);
  details.open = Boolean(open);
  draw();
  return details;
}

function clause([head, ...body], counted = []) {
  const facts = body.map((atom, i) => atoms[atom] + (counted.includes(i) ? "*" : ""));
  return atoms[head] + (facts.length ? " :- " + facts.join(", ") : "");
}

function where({ source }) {
  if (!source) return null;
  const e = element(source.target ? "a" : "span", "where", source.text);
  if (source.target) e.href = source.target;
  return e;
}

// Positions count from 0, and are shown counting from 1.
function fact(goal, at, atom) {
  const counted = goal.counted?.includes(at);
  return element("span", counted ? "fact counted" : "fact", element("i", "", at + 1 + ":"), atoms[atom] + (counted ? "*" : ""));
}

function statement(goal) {
  const [head, ...facts] = goal.atoms, hidden = goal.hidden ?? 0;
  const box = element("div", "goal", measure("lo " + goal.lo), " ", bold(atoms[head]), facts.length + hidden ? " :- " : "");
  if (hidden) box.append(quiet(`up to ${hidden} as above `));
  facts.forEach((atom, i) => box.append(fact(goal, hidden + i, atom)));
  return box;
}

function ruleNode(rule, open) {
  const text = clause(rule.atoms, rule.counted);
  if (rule.kind !== "lemma") {
    return line(quiet(rule.kind === "source" ? "clause" : rule.kind), bold(rule.name), where(rule), rule.bounds && measure(rule.bounds), text);
  }
  const proof = () => rule.goal === undefined ? [line(quiet("Its steps are left out, to keep the page small. The trace has them."))] : steps(goals[rule.goal]);
  return foldable([quiet("lemma"), bold(rule.name), text], proof, open);
}

function stepNode(goal, step) {
  const facts = (step.facts ?? []).map((atom, i) => fact(goal, (step.from ?? 0) + i, atom));
  const on = step.on?.map(n => n + 1).join(" ");
  switch (step.verb) {
    case "fold": {
      const rule = rules[step.rule];
      const parts = [bold("fold"), rule.name, step.hypothesis && measure("induction hypothesis"), where(rule), on && "on " + on, quiet("gives"), ...facts];
      return foldable(parts, () => [ruleNode(rule, !step.hypothesis)]);
    }
    case "split":
      return foldable([bold("split"), quiet("ends the other case, and leaves"), ...facts], () => steps(goals[step.side]));
    case "close":
    case "sum":
      return line(element("b", "end", step.verb), on, step.argument);
    case "unfold":
    case "unfold*":
      return line(bold(step.verb), ...facts, !goal.cases && element("span", "end", "no clause matches"));
  }
  return line(bold(step.verb), step.argument, quiet("gives"), ...facts);
}

function caseParts(goal) {
  const rule = rules[goal.rule];
  return [bold("case"), rule.name, where(rule), measure("lo " + goal.lo), quiet(clause(rule.atoms))];
}

// An unfolding with one case goes on at the same depth.
function* steps(goal) {
  for (;;) {
    yield statement(goal);
    for (const step of goal.steps) yield stepNode(goal, step);
    const cases = (goal.cases ?? []).map(i => goals[i]);
    if (cases.length !== 1) {
      for (const c of cases) yield foldable(caseParts(c), () => steps(c));
      return;
    }
    goal = cases[0];
    yield line(...caseParts(goal));
  }
}

// Returns the rules that some lemmas rest on, themselves included.
function needed(lemmas) {
  const found = new Set(lemmas);
  for (const i of found) {
    for (const todo = rules[i].goal === undefined ? [] : [rules[i].goal]; todo.length;) {
      const goal = goals[todo.pop()];
      found.add(goal.rule);
      for (const step of goal.steps) {
        if (step.rule !== undefined) found.add(step.rule);
        if (step.side) todo.push(step.side);
      }
      goal.cases?.forEach(c => todo.push(c));
    }
  }
  return [...found].map(i => rules[i]);
}

const byName = new Intl.Collator("en", { numeric: true });
for (const proof of document.querySelectorAll(".proof")) {
  const own = supports[proof.dataset.claim];
  for (const support of own) {
    const lemma = rules[support.lemma];
    proof.append(proof.dataset.verdict === "proved"
      ? foldable([bold("obligation"), clause(support.atoms)], () => [ruleNode(lemma, own.length === 1)], own.length < 10)
      : ruleNode(lemma));
  }
  const used = needed(own.map(support => support.lemma));
  for (const [kind, title] of [["lemma", "All lemmas"], ["definition", "Clauses that the search defined"], ["assumption", "Assumptions"]]) {
    const some = used.filter(rule => rule.kind === kind);
    const list = () => some.sort((a, b) => byName.compare(a.name, b.name)).map(rule => ruleNode(rule));
    if (some.length) proof.append(foldable([bold(title), quiet(String(some.length))], list));
  }
}
