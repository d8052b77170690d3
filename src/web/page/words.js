// Every word of the page, in English and in French.

import { stored } from "./dom.js";

const WORDS = {
  otherLanguage: ["Français", "English"],
  theme: ["Light or dark", "Clair ou sombre"],
  newGame: ["New game", "Nouvelle partie"],
  open: ["Open", "Ouvrir"],
  share: ["Save & share", "Exporter"],
  edit: ["Set up", "Composer"],
  rules: ["Rules", "Règles"],
  board: ["The board. Use the arrow keys and Enter.", "Le plateau. Utilisez les flèches et Entrée."],
  play: ["Play", "Jouer"],
  analyse: ["Analyse", "Analyser"],
  engine: ["Engine", "Moteur"],
  review: ["Review game", "Revoir la partie"],
  reviewing: ["Reviewing… {0}%", "Analyse… {0} %"],
  graph: ["The score after each move", "L’évaluation après chaque coup"],
  tally: ["{0}: inaccuracies {1}, mistakes {2}, blunders {3}", "{0} : imprécisions {1}, erreurs {2}, gaffes {3}"],
  "?!": ["Inaccuracy. {0} was better.", "Imprécision. {0} était meilleur."],
  "?": ["Mistake. {0} was better.", "Erreur. {0} était meilleur."],
  "??": ["Blunder. {0} was better.", "Gaffe. {0} était meilleur."],
  depth: ["depth {0}", "profondeur {0}"],
  takeBack: ["Take back", "Reprendre"],
  hint: ["Hint", "Conseil"],
  resign: ["Resign", "Abandonner"],
  promote: ["Promote", "Promouvoir"],
  delete: ["Delete", "Supprimer"],
  playFromHere: ["Play from here", "Jouer d’ici"],
  first: ["To the start", "Au début"],
  back: ["One move back", "Coup précédent"],
  forward: ["One move on", "Coup suivant"],
  last: ["To the end", "À la fin"],
  flip: ["Flip the board", "Tourner le plateau"],
  typeMove: ["Type a move", "Votre coup"],
  stopHere: ["Stop here", "S’arrêter ici"],
  editHelp: ["Choose a piece, then click the board. A second click removes it.", "Choisissez une pièce, puis cliquez sur le plateau. Un second clic la retire."],
  editStonesHelp: ["Click a cell to add or remove its stone.", "Cliquez sur une case pour poser ou retirer sa pierre."],
  toMove: ["To move", "Trait aux"],
  clear: ["Empty the board", "Vider le plateau"],
  startPosition: ["Start position", "Position de départ"],
  cancel: ["Cancel", "Annuler"],
  close: ["Close", "Fermer"],
  done: ["Done", "Valider"],
  start: ["Start", "Commencer"],
  game: ["Game", "Jeu"],
  international: ["International draughts", "Dames internationales"],
  house: ["Draughts, house rules", "Dames, règle maison"],
  killer: ["Killer draughts", "Dames killer"],
  breakthrough: ["Breakthrough", "Percée"],
  antidraughts: ["Antidraughts", "Qui perd gagne"],
  frisian: ["Frisian draughts", "Dames frisonnes"],
  konane: ["Kōnane", "Kōnane"],
  size: ["Board", "Plateau"],
  width: ["Width", "Largeur"],
  height: ["Height", "Hauteur"],
  opponent: ["Opponent", "Adversaire"],
  theEngine: ["The engine", "Le moteur"],
  person: ["A person at this screen", "Une personne à cet écran"],
  level: ["Level", "Niveau"],
  yourSide: ["Your side", "Votre camp"],
  byLot: ["Drawn by lot", "Tiré au sort"],
  white: ["White", "Blancs"],
  black: ["Black", "Noirs"],
  you: ["You", "Vous"],
  player: ["Player {0}", "Joueur {0}"],
  engineName: ["Damier, level {0}", "Damier, niveau {0}"],
  lot: ["By lot, {0} starts.", "Au sort, {0} commence."],
  lotYou: ["By lot, you start.", "Au sort, vous commencez."],
  turn: ["{0} to move.", "Trait aux {0}."],
  yourTurn: ["Your move.", "À vous de jouer."],
  thinking: ["Damier is thinking…", "Damier réfléchit…"],
  mustCapture: ["A capture is compulsory.", "La prise est obligatoire."],
  firstRemoval: ["Remove a ringed stone, from a corner or the centre.", "Retirez une pierre cerclée, d’un coin ou du centre."],
  secondRemoval: ["Remove a ringed stone, next to the hole.", "Retirez une pierre cerclée, à côté du trou."],
  goOn: ["Choose the next jump.", "Choisissez le saut suivant."],
  goOnOrStop: ["Jump again, or stop here.", "Sautez encore, ou arrêtez-vous ici."],
  wins: ["{0} wins: {1}.", "Les {0} gagnent : {1}."],
  drawn: ["Draw: {0}.", "Partie nulle : {0}."],
  "no moves": ["{0} has no move", "les {0} ne peuvent plus jouer"],
  "no pieces": ["{0} has no pieces left", "les {0} n’ont plus de pièces"],
  crowning: ["a man has been crowned", "un pion est arrivé à dame"],
  repetition: ["the same position has come three times", "la même position est revenue trois fois"],
  "move limit": ["the moves allowed in this ending have run out", "les coups permis dans cette finale sont épuisés"],
  resignation: ["{0} resigned", "les {0} ont abandonné"],
  scoreWin: ["{0} wins", "Gain {0}"],
  tables: ["Tables: {0}.", "Tables : {0}."],
  win: ["win", "gain"],
  draw: ["draw", "nulle"],
  loss: ["loss", "perte"],
  tableWin: ["{0} wins", "les {0} gagnent"],
  barred: ["draw, by the move limits", "nulle, par la limite de coups"],
  "white man": ["white piece", "pion blanc"],
  "black man": ["black piece", "pion noir"],
  "white king": ["white king", "dame blanche"],
  "black king": ["black king", "dame noire"],
  chooseFile: ["A game file (PDN)", "Un fichier de parties (PDN)"],
  paste: ["Or paste a position (FEN) or a game", "Ou collez une position (FEN) ou une partie"],
  load: ["Load", "Charger"],
  link: ["A link to this position", "Un lien vers cette position"],
  download: ["Download PDN", "Télécharger le PDN"],
  unnamed: ["No names", "Sans noms"],
  noGames: ["There is no game in this file.", "Ce fichier ne contient aucune partie."],
  moreGames: ["Only the first {0} games are listed.", "Seules les {0} premières parties sont affichées."],
  tooLarge: ["That is too large (the limit is 10 MB).", "C’est trop volumineux (la limite est de 10 Mo)."],
  noServer: ["Damier does not answer. Is “damier serve” still running?", "Damier ne répond pas. « damier serve » tourne-t-il encore ?"],
  notKept: ["The browser will not keep this game. Save it before you reload.", "Le navigateur ne garde pas cette partie. Exportez-la avant de recharger."],
};

const LANGUAGES = ["en", "fr"];
let chosen = stored("localStorage", "language") ?? navigator.language.slice(0, 2);

/** The place of the current language in a list of translations. */
export const languageIndex = () => Math.max(0, LANGUAGES.indexOf(chosen));

export function say(key, ...values) {
  return (WORDS[key]?.[languageIndex()] ?? key).replace(/\{(\d)\}/g, (_, index) => values[index]);
}

export function switchLanguage() {
  chosen = LANGUAGES[1 - languageIndex()];
  stored("localStorage", "language", chosen);
}

export function translatePage() {
  document.documentElement.lang = LANGUAGES[languageIndex()];
  for (const node of document.querySelectorAll("[data-say]")) node.textContent = say(node.dataset.say);
  for (const node of document.querySelectorAll("[data-label]")) {
    for (const name of ["aria-label", node.matches("input") ? "placeholder" : "title"]) node.setAttribute(name, say(node.dataset.label));
  }
  document.getElementById("board").removeAttribute("title");
}
