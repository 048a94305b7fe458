% The assignment: Life by a loop, by shifted copies and by a sparse matrix; then a project, and other rules and grids.

rule = @(A, N) N == 3 | (A & N == 2);

% 1. Visit every cell. `around` gives a row or a column with the two beside it, on a torus.
around = @(at, side) mod(at + (-2:0), side) + 1;
count_at = @(A, i, j) sum(sum(A(around(i, size(A, 1)), around(j, size(A, 2))))) - A(i, j);
count_each = @(A) arrayfun(@(i, j) count_at(A, i, j), ...
    repmat((1:size(A, 1))', 1, size(A, 2)), repmat(1:size(A, 2), size(A, 1), 1));
by_loop = @(A) rule(A, count_each(A));

% 2. Add shifted copies of the whole grid.
threes = @(A, axis) A + circshift(A, 1, axis) + circshift(A, -1, axis);
count_by_shifts = @(A) threes(threes(A, 1), 2) - A;
by_shifts = @(A) rule(A, count_by_shifts(A));

% 3. Multiply the flattened grid by a sparse matrix, which has a 1 for each pair of neighbours.
ring = @(n) speye(n) + circshift(speye(n), 1) + circshift(speye(n), -1);
pairs = @(A) kron(ring(size(A, 2)), ring(size(A, 1))) - speye(numel(A));
by_matrix = @(A) rule(A, reshape(pairs(A) * A(:), size(A)));

% Have each one marked, and then timed.
lifelab.check(by_loop)
lifelab.check(by_shifts)
lifelab.check(by_matrix)
lifelab.check(count_by_shifts, 'answer', 'counts')
lifelab.bench(by_loop, by_shifts, by_matrix, 'names', {'loop', 'shifts', 'matrix'}, 'generations', 1, 'replicates', 10)

% Which cells are born, die and survive?
A = lifelab.random(8, 'density', 0.4, 'seed', 1);
[births, deaths, survivals] = lifelab.masks(A);
fprintf('%d births, %d deaths and %d survivals\n', nnz(births), nnz(deaths), nnz(survivals));
lifelab.plot(A, 'generations', 1, 'look', 'changes');

% The project: a random board with a dead border, at 0.1 seconds for each generation.
[A, info] = lifelab.random(50, 'density', 0.5, 'edges', 'border', 'seed', 1);
lifelab.animate(A, 30, info, 'delay', 0.1);

% A huge and nearly empty grid is a sparse matrix, which stores only the live cells.
S = lifelab.random(20000, 'density', 1e-4, 'sparse', true, 'seed', 1);
fprintf('%d live cells become %d\n', nnz(S), nnz(lifelab.step(S)));

% Other rules: which numbers of neighbours for a birth keep a grid busy for longest?
[~, report] = lifelab.batch(20, 'density', 0.3, 'rule', {'B3/S23', 'B36/S23', 'B38/S23'}, 'replicates', 40, 'seed', 1);
for row = 1:3
    fprintf('%s lives for %g generations\n', report.summary.rule{row}, report.summary.lifespan_median(row));
end

% Another neighbourhood, drawn as text.
knight = sprintf('.o.o.\no...o\n..+..\no...o\n.o.o.');
B = lifelab.step(lifelab.random(40, 'density', 0.3, 'seed', 1), 50, 'neighbourhood', knight);
fprintf('%d cells are left among knights\n', nnz(B));

% Hexagons and triangles.
lifelab.animate('hexagonal-oscillator', 8, 'look', 'light');
lifelab.animate('triangular-glider', 8, 'look', 'light');
