// Estimates, from edges alone, on whose behalf each hidden function ran. It follows
// report/model/hiding_owners.c, step by step.
"use strict";

const WHOLE_WEIGHT = 1e12;

const weighted = (id, weight) => ({id, weight: Math.max(Math.floor(weight), 1)});

// Leaves each owner once, lightest first, with weights that add up to WHOLE_WEIGHT.
function normalizeOwners(owners) {
  const total = sumOf(owners, (owner) => owner.weight);
  return [...groupBy(owners, (owner) => owner.id)]
    .map(([id, same]) =>
      weighted(id, (sumOf(same, (each) => each.weight) / total) * WHOLE_WEIGHT + 1),
    )
    .sort((one, other) => one.weight - other.weight || one.id - other.id);
}

class Owners {
  #nodes = new Map(); // by hidden function
  #waiting = [];
  #ready = []; // those that know all their callers' owners

  constructor(edges, hidden) {
    this.hidden = hidden;
    for (const edge of edges) {
      if (hidden.has[edge.callee] && edge.caller !== edge.callee) this.#addEdge(edge);
    }
    this.#ready = this.#waiting.filter((node) => !node.unknownCallers);
    for (let taken = 0, next; (next = this.#ready[taken] ?? this.#bestKnown());) {
      if (taken < this.#ready.length) taken++;
      this.#settle(next);
    }
  }

  // A list of {id, weight}, with at least one.
  of(id) {
    const node = this.#nodeOf(id);
    if (!node.isSettled) this.#settle(node);
    return node.owners;
  }

  #nodeOf(id) {
    if (!this.#nodes.has(id)) {
      const node = {owners: [], callees: [], weight: 0, knownWeight: 0, unknownCallers: 0};
      this.#nodes.set(id, node);
      this.#waiting.push(node);
    }
    return this.#nodes.get(id);
  }

  #addEdge(edge) {
    // The calls decide where the clock saw nothing.
    const callee = this.#nodeOf(edge.callee);
    const weight = edge.total || edge.calls || 0;
    callee.weight += weight + 1;
    if (this.hidden.has[edge.caller]) {
      this.#nodeOf(edge.caller).callees.push(weighted(edge.callee, weight));
      callee.unknownCallers++;
    } else {
      callee.owners.push(weighted(edge.caller || this.hidden.standIn, weight));
      callee.knownWeight += weight + 1;
    }
  }

  #settle(node) {
    node.isSettled = true;
    node.owners = normalizeOwners(
      node.owners.length ? node.owners : [weighted(this.hidden.standIn, 1)],
    );
    for (const call of node.callees) {
      const callee = this.#nodeOf(call.id);
      if (callee.isSettled) continue;
      for (const owner of node.owners) {
        callee.owners.push(weighted(owner.id, (owner.weight / WHOLE_WEIGHT) * call.weight));
      }
      callee.knownWeight += call.weight;
      if (--callee.unknownCallers === 0) this.#ready.push(callee);
    }
  }

  // In a cycle each function waits for another. The one about whose callers most is known goes
  // first.
  #bestKnown() {
    const waiting = this.#waiting;
    let best = null;
    for (let i = waiting.length - 1; i >= 0; i--) {
      const node = waiting[i];
      if (node.isSettled) {
        waiting[i] = waiting.at(-1);
        waiting.pop();
      } else if (!best || node.knownWeight * best.weight > best.knownWeight * node.weight) {
        best = node;
      }
    }
    return best;
  }
}
