// The page of rules, for people to read. Each entry is in English, then in French.

import { byId, element } from "./dom.js";
import { languageIndex, say } from "./words.js";

const RULES = {
  international: [
    ["Each side has twenty men on the dark squares, and White starts. You win when your opponent has no move left.",
      "Chaque camp a vingt pions sur les cases foncées, et les Blancs commencent. Vous gagnez quand l’adversaire ne peut plus jouer."],
    ["A man moves one square diagonally forward. If its move ends on the far row it becomes a king, which moves any distance along a diagonal.",
      "Un pion avance d’une case en diagonale. S’il termine son coup sur la dernière rangée, il devient dame et peut parcourir toute une diagonale."],
    ["A man captures by jumping an enemy piece next to it, forward or backward. A king captures from a distance, and lands on any free square beyond.",
      "Un pion prend en sautant une pièce adverse voisine, en avant ou en arrière. Une dame prend à distance et se pose sur n’importe quelle case libre au-delà."],
    ["You must capture when you can, and you must take the most pieces possible. They leave the board when the move is over, and none is jumped twice.",
      "La prise est obligatoire, et il faut prendre le plus de pièces possible. Elles ne quittent le damier qu’à la fin du coup, et aucune n’est sautée deux fois."],
    ["It is a draw when a position comes for the third time, or after 25 moves each of kings only with no capture. A lone king also draws after 16 moves against three pieces that include a king, and after 5 against fewer.",
      "La partie est nulle quand une position revient pour la troisième fois, ou après 25 coups de dames de chaque camp sans prise. Une dame seule obtient aussi la nulle après 16 coups contre trois pièces dont une dame, et après 5 coups contre moins."],
  ],
  house: [
    ["The pieces move as in international draughts, but capturing is a right and not a duty. You may choose any capture, and stop after any jump.",
      "Les pièces se jouent comme aux dames internationales, mais prendre est un droit, pas un devoir. Vous choisissez votre prise et pouvez vous arrêter après chaque saut."],
    ["You win only by taking every enemy piece. A player who still has pieces but cannot move has drawn.",
      "On ne gagne qu’en prenant toutes les pièces adverses. Un joueur bloqué qui a encore des pièces obtient la nulle."],
  ],
  killer: [
    ["As international draughts, except that a king whose last taken piece is a king must stop on the square just behind it. Two kings then beat one, and draws are rare.",
      "Comme aux dames internationales, mais une dame dont la dernière prise est une dame doit s’arrêter sur la case juste derrière. Deux dames battent alors une dame, et les nulles sont rares."],
  ],
  breakthrough: [
    ["As international draughts, except that the first player to crown a man wins. There are no draws.",
      "Comme aux dames internationales, mais le premier qui mène un pion à dame gagne. Il n’y a pas de partie nulle."],
  ],
  antidraughts: [
    ["The moves are those of international draughts, but you win when you have no move left. The only draw is by repetition.",
      "Les coups sont ceux des dames internationales, mais vous gagnez quand vous ne pouvez plus jouer. Seule la répétition donne la nulle."],
  ],
  frisian: [
    ["As international draughts, but men and kings also capture along rows and columns, over the dark squares.",
      "Comme aux dames internationales, mais pions et dames prennent aussi en ligne et en colonne, sur les cases foncées."],
    ["You must make the capture of greatest worth, a king counting a little less than two men. At equal worth, a king must capture rather than a man.",
      "Il faut jouer la prise de plus grande valeur, une dame valant un peu moins de deux pions. À valeur égale, c’est la dame qui doit prendre."],
    ["While you have men, the same king may make only three moves in a row that take nothing.",
      "Tant que vous avez des pions, une même dame ne peut jouer que trois coups de suite sans prendre."],
    ["Two kings against one is a draw after 7 moves each, and one against one after 2. There is no other draw.",
      "Deux dames contre une font nulle après 7 coups de chaque camp, et une contre une après 2. Il n’y a pas d’autre nulle."],
  ],
  konane: [
    ["The board starts full, with the colours alternating. The starter, drawn by lot, has Black and removes a black stone from a corner or the centre. White removes a stone next to the hole.",
      "Au départ le plateau est plein, les couleurs alternant. Le premier joueur, tiré au sort, a les Noirs et retire une pierre noire d’un coin ou du centre. Les Blancs retirent une pierre voisine du trou."],
    ["Then every move is a jump along a row or a column, over an enemy stone and into the empty cell behind it. The jumped stone comes off.",
      "Ensuite chaque coup est un saut en ligne ou en colonne, par-dessus une pierre adverse, vers la case vide derrière elle. La pierre sautée est retirée."],
    ["The same stone may go on jumping in the same direction, or stop. It never turns.",
      "La même pierre peut continuer à sauter dans la même direction, ou s’arrêter. Elle ne tourne jamais."],
    ["The first player who cannot jump loses. There are no draws.", "Le premier joueur qui ne peut plus sauter perd. Il n’y a pas de partie nulle."],
  ],
};

export function showRules(game) {
  const families = Object.keys(RULES).sort((a, b) => game.startsWith(b) - game.startsWith(a));
  const sections = families.flatMap((family) => [
    element("h2", {}, say(family)),
    element("ul", {}, ...RULES[family].map((rule) => element("li", {}, rule[languageIndex()]))),
  ]);
  byId("rules").replaceChildren(...sections);
  byId("rules-dialog").showModal();
}
