//! One thread of a proof. The threads walk the same tree, and each leaves for last the moves that
//! another is busy with (ABDADA).

use super::replies::Replies;
use super::{Confidence, Proofs, Solvable, Verdict};
use crate::cpu::call_with_best_isa;
use crate::eval::{Evaluator, Score};
use crate::game::{Move, MoveKey};
use crate::search::control::{Monitor, NodeCounter, Stopped};

/// The difficulties up to which a position gets no table, and no estimates of its children.
const MOST_UNAIDED: i32 = 3;
const MOST_UNWEIGHED: i32 = 8;
/// The least difficulty at which a position that the last pass did not reach gets that pass first.
const LEAST_SCOUTED: i32 = 14;
/// The least difficulty at which threads keep out of each other's way.
const LEAST_SHARED: i32 = 12;
/// In the order of moves, each pass that an earlier verdict stood counts as this many hundredths of score.
const PASS_WEIGHT: i32 = 200;
/// A verdict that took this many nodes goes into the checkpoint.
const MILESTONE_NODES: u64 = 1 << 22;

/// A verdict, and the move that earns it if it is a win.
pub type Finding = (Verdict, Option<Move>);

/// A position to judge, as its parent knows it.
#[derive(Clone, Copy)]
struct Child {
    key: u128,
    mv: Move,
    mv_key: MoveKey,
    /// The lowest is tried first.
    rank: i32,
    estimate: Option<Score>,
    /// How sure its verdict must be.
    wanted: Confidence,
}

pub struct Prover<'a, G: Solvable> {
    evaluator: G::Evaluator,
    proofs: &'a Proofs,
    replies: Replies,
    /// The children of every position on the current path, one list after another.
    children: Vec<Child>,
    moves: Vec<Move>,
    counter: NodeCounter<'a>,
    nodes: u64,
}

impl<'a, G: Solvable> Prover<'a, G> {
    pub fn new(position: &G, proofs: &'a Proofs, monitor: &'a Monitor<'a>) -> Self {
        Self {
            evaluator: position.evaluator(monitor.request.weights),
            proofs,
            replies: Replies::new(),
            children: Vec::new(),
            moves: Vec::new(),
            counter: NodeCounter::new(monitor),
            nodes: 0,
        }
    }

    /// One pass from the root.
    pub fn pass(&mut self, position: &G, wanted: Confidence) -> Result<Finding, Stopped> {
        let mv = Move::default();
        let mv_key = MoveKey::new(0);
        let root = Child { key: position.key(), mv, mv_key, rank: 0, estimate: None, wanted };
        self.choose(position, &root, position.difficulty(), false)
    }

    #[inline(always)]
    fn judge(&mut self, position: &G, node: &Child) -> Result<Verdict, Stopped> {
        call_with_best_isa!(Self::find_verdict, self, position, node)
    }

    #[inline(always)]
    fn find_verdict(&mut self, position: &G, node: &Child) -> Result<Verdict, Stopped> {
        let difficulty = position.difficulty();
        if difficulty <= MOST_UNAIDED {
            return self.wins_unaided(position, ()).map(Verdict::proven);
        }
        let known = self.proofs.probe(node.key);
        if let Some(verdict) = known.filter(|known| known.confidence >= node.wanted) {
            return Ok(verdict);
        }
        if let Some(verdict) = self.on_trust(position, node, known) {
            return Ok(verdict);
        }
        if difficulty >= LEAST_SCOUTED
            && let Some(verdict) = self.scout(position, node, known)?
        {
            return Ok(verdict);
        }
        self.work_out(position, node, difficulty)
    }

    /// The verdict of a clear estimate, unless a search has already found otherwise.
    #[inline(always)]
    fn on_trust(&mut self, position: &G, node: &Child, known: Option<Verdict>) -> Option<Verdict> {
        let verdict =
            node.wanted.trust(|| node.estimate.unwrap_or_else(|| self.evaluator.evaluate(position)))?;
        known.is_none_or(|known| known.wins == verdict.wins).then_some(verdict)
    }

    /// Runs the pass before, which finds the winning moves for a fraction of the cost of trying a wrong
    /// one. Gives its verdict if that turns out to be sure enough.
    #[inline(always)]
    fn scout(
        &mut self,
        position: &G,
        node: &Child,
        known: Option<Verdict>,
    ) -> Result<Option<Verdict>, Stopped> {
        let skipped = |&pass: &Confidence| known.is_none_or(|known| known.confidence < pass);
        let Some(wanted) = node.wanted.previous().filter(skipped) else { return Ok(None) };
        let verdict = self.judge(position, &Child { wanted, ..*node })?;
        Ok((verdict.confidence >= node.wanted).then_some(verdict))
    }

    #[inline(always)]
    fn work_out(&mut self, position: &G, node: &Child, difficulty: i32) -> Result<Verdict, Stopped> {
        let nodes = self.nodes;
        let is_shared = difficulty >= LEAST_SHARED;
        if is_shared {
            self.proofs.set_busy(node.key, true);
        }
        let found = self.choose(position, node, difficulty, is_shared);
        if is_shared {
            self.proofs.set_busy(node.key, false);
        }
        let (verdict, _) = found?;
        self.proofs.store(node.key, verdict, self.nodes - nodes);
        if self.nodes - nodes >= MILESTONE_NODES {
            self.proofs.record(position, verdict);
        }
        Ok(verdict)
    }

    /// If it `may_be_told`, it takes a verdict that another thread finds first, which comes with no move.
    #[inline(always)]
    fn choose(
        &mut self,
        position: &G,
        node: &Child,
        difficulty: i32,
        may_be_told: bool,
    ) -> Result<Finding, Stopped> {
        self.visit()?;
        let first = self.children.len();
        let mut found = self.expand(position, node.wanted);
        if !found.0.wins {
            self.order(position, node, first, difficulty);
            found =
                self.try_children(position, node, first, found.0, difficulty >= LEAST_SHARED, may_be_told)?;
        }
        self.children.truncate(first);
        Ok(found)
    }

    /// Lists the children whose verdict is open, and gives the verdict of the others.
    #[inline(always)]
    fn expand(&mut self, position: &G, wanted: Confidence) -> Finding {
        let first = self.children.len();
        self.moves.clear();
        position.generate(&mut self.moves);
        for &mv in &self.moves {
            let child = position.play(mv);
            if !child.has_moves() {
                return (Verdict::proven(true), Some(mv));
            }
            let key = child.key();
            let mv_key = position.move_key(mv);
            let rank = child.freedom();
            self.proofs.prefetch(key);
            self.children.push(Child { key, mv, mv_key, rank, estimate: None, wanted });
        }
        let mut loss = Verdict::proven(false);
        let mut kept = first;
        for index in first..self.children.len() {
            let mut child = self.children[index];
            if let Some(Verdict { wins, confidence }) = self.proofs.probe(child.key) {
                match (confidence >= wanted, wins) {
                    (true, false) => return (Verdict { wins: true, confidence }, Some(child.mv)),
                    (true, true) => {
                        loss.confidence = loss.confidence.min(confidence);
                        continue;
                    }
                    (false, false) => child.rank -= PASS_WEIGHT * i32::from(confidence.number()),
                    (false, true) => child.rank += PASS_WEIGHT * i32::from(confidence.number()),
                }
            }
            self.children[kept] = child;
            kept += 1;
        }
        self.children.truncate(kept);
        (loss, None)
    }

    #[inline(always)]
    fn order(&mut self, position: &G, node: &Child, first: usize, difficulty: i32) {
        let children @ [_, _, ..] = &mut self.children[first..] else { return };
        for child in children.iter_mut() {
            child.rank -= self.replies.bonus(node.mv_key, child.mv_key);
            if difficulty > MOST_UNWEIGHED {
                child.rank +=
                    child.estimate.insert(self.evaluator.evaluate(&position.play(child.mv))).hundredths();
            }
        }
        children.sort_unstable_by_key(|child| child.rank);
    }

    /// `loss` is the verdict of the moves that are not listed.
    #[inline(always)]
    fn try_children(
        &mut self,
        position: &G,
        node: &Child,
        first: usize,
        mut loss: Verdict,
        is_shared: bool,
        may_be_told: bool,
    ) -> Result<Finding, Stopped> {
        let listed = self.children.len();
        let mut index = first;
        while let Some(&child) = self.children.get(index) {
            // The first move usually wins, so a thread helps with it rather than go on to the second.
            let may_wait = is_shared && index > first && index < listed;
            index += 1;
            if may_wait && self.proofs.is_busy(child.key) {
                self.children.push(child);
                continue;
            }
            if may_be_told
                && let Some(told) = self.proofs.probe(node.key).filter(|told| told.confidence >= node.wanted)
            {
                return Ok((told, None));
            }
            let verdict = -self.judge(&position.play(child.mv), &child)?;
            if verdict.wins {
                let rivals = self.children[first..listed].iter().map(|rival| rival.mv_key);
                self.replies.reward(node.mv_key, child.mv_key, rivals);
                return Ok((verdict, Some(child.mv)));
            }
            loss.confidence = loss.confidence.min(verdict.confidence);
        }
        Ok((loss, None))
    }

    /// The last few plies, where a table or an estimate costs more than it saves.
    #[inline(always)]
    fn wins_unaided(&mut self, position: &G, (): ()) -> Result<bool, Stopped> {
        self.visit()?;
        let first = self.moves.len();
        position.generate(&mut self.moves);
        let mut wins = false;
        for &mv in &self.moves[first..] {
            wins = wins || !position.play(mv).has_moves();
        }
        while !wins && self.moves.len() > first {
            let child = position.play(self.moves.pop().unwrap_or_default());
            wins = !call_with_best_isa!(Self::wins_unaided, &mut *self, &child, ())?;
        }
        self.moves.truncate(first);
        Ok(wins)
    }

    #[inline(always)]
    fn visit(&mut self) -> Result<(), Stopped> {
        self.nodes += 1;
        self.counter.visit()
    }
}
