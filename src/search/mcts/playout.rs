//! One thread's playouts: select a leaf, expand it, and back the result up.

use super::expansion::{Expansion, VISITS_TO_CHECK_GUESSES, check_guesses};
use super::node::Node;
use super::traffic::Traffic;
use super::tree::Tree;
use crate::cpu::call_with_best_isa;
use crate::eval::Score;
use crate::game::Tuning;
use crate::search::Searchable;
use crate::search::control::{Monitor, NodeCounter, Stopped};
use crate::search::root::{Path, Root};
use crate::search::thread::SearchThread;

pub struct Worker<'a, G: Searchable> {
    tree: &'a Tree,
    root: G,
    tuning: Tuning,
    thread: SearchThread<'a, G>,
    path: Path,
    traffic: Traffic,
    /// The nodes of this playout, each with the visits that it counts for there.
    visited: Vec<(&'a Node, u32)>,
    expansion: Expansion,
}

/// A [`Worker`] of any game.
pub trait Playouts<'a> {
    /// Runs one playout. It stops the thread if the search is over or the tree is full.
    fn playout(&mut self) -> Result<(), Stopped>;

    fn static_evaluation(&mut self) -> Score;

    fn nodes(&mut self) -> &mut NodeCounter<'a>;
}

impl<'a, G: Searchable> Playouts<'a> for Worker<'a, G> {
    fn playout(&mut self) -> Result<(), Stopped> {
        self.thread.nodes.visit()?;
        call_with_best_isa!(Self::descend_and_back_up, self, (), ())
    }

    fn static_evaluation(&mut self) -> Score {
        self.thread.evaluate(&self.root).score()
    }

    fn nodes(&mut self) -> &mut NodeCounter<'a> {
        &mut self.thread.nodes
    }
}

impl<'a, G: Searchable> Worker<'a, G> {
    pub fn new(tree: &'a Tree, root: &Root<G>, monitor: &'a Monitor<'a>) -> Self {
        Self {
            tree,
            root: root.position,
            tuning: monitor.tuning,
            thread: SearchThread::new(&root.position, monitor),
            path: Path::new(root),
            traffic: Traffic::new(monitor.request.threads),
            visited: Vec::new(),
            expansion: Expansion::default(),
        }
    }

    #[inline(always)]
    fn descend_and_back_up(&mut self, (): (), (): ()) -> Result<(), Stopped> {
        let (leaf, position) = self.descend();
        let result = self.judge(leaf, &position);
        match result {
            Ok(result) => self.back_up(result),
            Err(Stopped) => {
                for &(node, weight) in &self.visited {
                    node.cancel_visits(weight);
                }
            }
        }
        result.map(|_| ())
    }

    #[inline(always)]
    fn descend(&mut self) -> (&'a Node, G) {
        self.visited.clear();
        self.traffic.begin_playout();
        let mut node = self.tree.root();
        let mut position = self.root;
        loop {
            self.path.enter(self.visited.len(), position.hash());
            let weight = self.traffic.weight(node);
            self.visited.push((node, weight));
            if weight > 0 {
                node.begin_visits(weight);
            }
            if node.visits() == VISITS_TO_CHECK_GUESSES {
                check_guesses(
                    self.tree.children(node),
                    &position,
                    &mut self.thread,
                    self.tuning.result_scale,
                );
            }
            match select(self.tree.children(node), node.visits(), &self.tuning) {
                Some(child) if node.proof().is_none() => {
                    (node, position) = (child, position.play(child.mv()))
                }
                _ => return (node, position),
            }
        }
    }

    /// The result of the playout for the player who moved to `leaf`.
    #[inline(always)]
    fn judge(&mut self, leaf: &Node, position: &G) -> Result<f32, Stopped> {
        if let Some(proof) = leaf.proof() {
            return Ok(proof.expectation_at(self.tuning.result_scale));
        }
        if !leaf.claim() {
            return Ok(leaf.mean_result());
        }
        if self.tuning.joins_transpositions
            && let Some(children) = self.tree.transpositions.children(position.hash())
        {
            leaf.set_children(children);
            return Ok(1.0 - best_minimax(self.tree.children(leaf)));
        }
        let best = self.expand(leaf, position).inspect_err(|_| leaf.set_children(0..0))?;
        Ok((-best).expectation_at(self.tuning.result_scale))
    }

    /// Gives `leaf` its children, each with a first result, and returns the best score.
    #[inline(always)]
    fn expand(&mut self, leaf: &Node, position: &G) -> Result<Score, Stopped> {
        let count = self.expansion.judge_moves(position, &mut self.thread, &self.path, self.visited.len())?;
        let range = self.traffic.allocate(self.tree, count).ok_or(Stopped)?;
        let best = self.expansion.fill(self.tree.nodes(range.clone()), self.tuning.result_scale);
        if self.tuning.joins_transpositions {
            self.tree.transpositions.add(position.hash(), &range);
        }
        leaf.set_children(range);
        Ok(best)
    }

    #[inline(always)]
    fn back_up(&mut self, mut result: f32) {
        let mut may_be_proven = true;
        for &(node, weight) in self.visited.iter().rev() {
            if may_be_proven && node.proof().is_none() {
                match proven_best(self.tree.children(node)) {
                    Some(best) => node.set_proof(Some((-best).delayed(1))),
                    None => may_be_proven = false,
                }
            }
            if weight > 0 {
                if self.tuning.minimax_share > 0.0
                    && let children @ [_, ..] = self.tree.children(node)
                {
                    node.set_minimax(1.0 - best_minimax(children));
                }
                node.end_visits(weight, result);
            }
            result = 1.0 - result;
        }
    }
}

/// PUCT: the child that is worth most, with a bonus for being little explored.
#[inline(always)]
fn select<'a>(children: &'a [Node], parent_visits: u32, tuning: &Tuning) -> Option<&'a Node> {
    let exploration = tuning.exploration * (parent_visits as f32).sqrt();
    let mut best = (f32::MIN, children.first()?);
    for child in children {
        let urgency = match child.proof() {
            Some(proof) if proof.is_loss() => -1.0,
            Some(proof) => proof.expectation_at(tuning.result_scale),
            None => {
                worth(child, tuning.minimax_share)
                    + exploration * child.prior() / (1.0 + child.visits() as f32)
            }
        };
        if urgency > best.0 {
            best = (urgency, child);
        }
    }
    Some(best.1)
}

#[inline(always)]
fn worth(node: &Node, minimax_share: f32) -> f32 {
    let mean = node.mean_result();
    mean + minimax_share * (node.minimax() - mean)
}

/// The score of a position with these moves, if one is proven to win or all are proven.
#[inline]
pub fn proven_best(children: &[Node]) -> Option<Score> {
    let mut best = None;
    let mut are_all_proven = true;
    for proof in children.iter().map(Node::proof) {
        best = best.max(proof);
        are_all_proven &= proof.is_some();
    }
    best.filter(|best| best.is_win() || are_all_proven)
}

#[inline(always)]
fn best_minimax(children: &[Node]) -> f32 {
    let mut best = 0.0;
    for child in children {
        best = if child.minimax() > best { child.minimax() } else { best };
    }
    best
}
