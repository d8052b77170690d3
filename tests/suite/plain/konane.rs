type Board = Vec<Vec<char>>;
const DIRECTIONS: [(isize, isize); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];

pub fn successors(text: &str) -> Vec<String> {
    let (board, own) = parse(text);
    let enemy = if own == 'b' { 'w' } else { 'b' };
    let height = board.len();
    let width = board[0].len();
    let holes = board.iter().flatten().filter(|&&cell| cell == '.').count();
    let mut found = Vec::new();
    for (row, column) in (0..height).flat_map(|row| (0..width).map(move |column| (row, column))) {
        if board[row][column] != own {
            continue;
        }
        let along = |(down, right): (isize, isize), n: isize| {
            (row.wrapping_add_signed(down * n), column.wrapping_add_signed(right * n))
        };
        let at = |(row, column): (usize, usize)| board.get(row).and_then(|cells| cells.get(column)).copied();
        let mut lifted = board.clone();
        lifted[row][column] = '.';
        let is_corner = [0, height - 1].contains(&row) && [0, width - 1].contains(&column);
        let is_centre = (2 * row + 1).abs_diff(height) <= 1 && (2 * column + 1).abs_diff(width) <= 1;
        let is_by_hole = DIRECTIONS.into_iter().any(|direction| at(along(direction, 1)) == Some('.'));
        if holes == 0 && (is_corner || is_centre) || holes == 1 && is_by_hole {
            found.push(write(&lifted, enemy));
        }
        for direction in DIRECTIONS.into_iter().filter(|_| holes > 1) {
            let mut passed = lifted.clone();
            for (victim, landing) in (0..).map(|n| (along(direction, 2 * n + 1), along(direction, 2 * n + 2)))
            {
                if at(victim) != Some(enemy) || at(landing) != Some('.') {
                    break;
                }
                passed[victim.0][victim.1] = '.';
                let mut landed = passed.clone();
                landed[landing.0][landing.1] = own;
                found.push(write(&landed, enemy));
            }
        }
    }
    found
}

fn parse(text: &str) -> (Board, char) {
    let (rows, side) = text.split_once(' ').unwrap();
    let rows = (1..=20)
        .rev()
        .fold(rows.to_owned(), |rows, count| rows.replace(&count.to_string(), &".".repeat(count)));
    (rows.split('/').map(|row| row.chars().collect()).collect(), side.parse().unwrap())
}

fn write(board: &Board, side: char) -> String {
    let mut rows = board.iter().map(String::from_iter).collect::<Vec<_>>().join("/");
    while let Some(start) = rows.find('.') {
        let count = rows[start..].chars().take_while(|&cell| cell == '.').count();
        rows.replace_range(start..start + count, &count.to_string());
    }
    format!("{rows} {side}")
}
