//! One thread's playouts: select a leaf, expand it, and back the result up.

use super::node::{MOST_CHILDREN, Node};
use super::traffic::Traffic;
use super::tree::Tree;
use crate::cpu::call_with_best_isa;
use crate::eval::Score;
use crate::game::{Move, Tuning, generate_by_call};
use crate::search::Searchable;
use crate::search::control::{Monitor, NodeCounter, Stopped};
use crate::search::root::{Path, Root};
use crate::search::thread::SearchThread;
use crate::search::valuation::Valuation;
use crate::search::window::Window;
use crate::sorting::sort_by_key;

/// A move this much worse than another, in hundredths of a man, gets 1/e of its prior.
const PRIOR_TEMPERATURE: f32 = 120.0;

pub struct Worker<'a, G: Searchable> {
    tree: &'a Tree,
    root: G,
    tuning: Tuning,
    thread: SearchThread<'a, G>,
    path: Path,
    traffic: Traffic,
    /// The nodes of this playout, each with the visits that it counts for there.
    visited: Vec<(&'a Node, u32)>,
    /// The moves of the leaf being expanded, each with its score and whether that is proven.
    judged: Vec<(Move, Score, bool)>,
    priors: Vec<f32>,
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
            judged: Vec::new(),
            priors: Vec::new(),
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

    /// Gives `leaf` its children, each valued by a quiescence search, and returns the best score.
    #[inline(always)]
    fn expand(&mut self, leaf: &Node, position: &G) -> Result<Score, Stopped> {
        self.judge_moves(position)?;
        let range = self.traffic.allocate(self.tree, self.judged.len()).ok_or(Stopped)?;
        let best =
            fill(self.tree.nodes(range.clone()), &self.judged, &mut self.priors, self.tuning.result_scale);
        if self.tuning.joins_transpositions {
            self.tree.transpositions.add(position.hash(), &range);
        }
        leaf.set_children(range);
        Ok(best)
    }

    #[inline(always)]
    fn judge_moves(&mut self, position: &G) -> Result<(), Stopped> {
        self.judged.clear();
        self.thread.moves.clear();
        generate_by_call(position, &mut self.thread.moves);
        for index in 0..self.thread.moves.len() {
            let mv = self.thread.moves[index];
            let child = position.play(mv);
            // Only what the rules call a repetition will do: proofs outlive the root.
            let value = if self.path.is_third_occurrence(&child, self.visited.len()) {
                Valuation::exact(Score::DRAW)
            } else {
                -self.thread.quiescence(&child, Window::full(), 1)?
            };
            self.judged.push((mv, value.score(), value.score().is_decisive() || value.is_exact()));
        }
        if self.judged.len() > MOST_CHILDREN {
            keep_best(&mut self.judged);
        }
        Ok(())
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

#[cold]
fn keep_best(judged: &mut Vec<(Move, Score, bool)>) {
    sort_by_key(judged, |&(mv, score, _)| (-score, mv));
    judged.truncate(MOST_CHILDREN);
}

/// Makes leaves of `children`, one for each judged move, and returns the best score.
#[inline(always)]
fn fill(
    children: &[Node],
    judged: &[(Move, Score, bool)],
    priors: &mut Vec<f32>,
    result_scale: f32,
) -> Score {
    let mut best = judged.first().map_or(Score::DRAW, |&(_, score, _)| score);
    for &(_, score, _) in judged {
        best = best.max(score);
    }
    priors.clear();
    let mut total = 0.0;
    for &(_, score, _) in judged {
        let weight = ((score.hundredths() - best.hundredths()) as f32 / PRIOR_TEMPERATURE).exp();
        priors.push(weight);
        total += weight;
    }
    for (index, &(mv, score, is_proven)) in judged.iter().enumerate() {
        let result = score.expectation_at(result_scale);
        children[index].reset(mv, result, priors[index] / total, is_proven.then_some(score));
    }
    best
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
