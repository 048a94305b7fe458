function run_tests
% Tests the package in Octave, which must have it on its path. The first failure is an error.

tests = {@steps, @other_classes, @bad_values, @sparse_grids, @the_plane, @details, @files, @reports, @experiments, ...
    @marking, @pictures, @the_examples};
for index = 1:numel(tests)
    fprintf('%s\n', func2str(tests{index}));
    tests{index}();
end
end

function N = counted(A)
N = conv2(double(A([end 1:end 1], [end 1:end 1])), [1 1 1; 1 0 1; 1 1 1], 'valid');
end

function B = judged(A)
B = cast(counted(A) == 3 | (A & counted(A) == 2), class(A));
end

function A = soup(rows, columns)
A = lifelab.random([rows columns], 'density', 0.4, 'seed', rows);
end

function same(found, expected)
assert(isequal(found, expected) && strcmp(class(found), class(expected)) && issparse(found) == issparse(expected));
end

function refuses(call, words)
try
    call();
catch problem
    assert(strncmp(problem.identifier, 'lifelab:', 8) && ~isempty(strfind(problem.message, words)), problem.message);
    return
end
error('no error said "%s"', words);
end

function steps
for shape = [3 3; 7 12; 70 33; 300 300]'
    A = soup(shape(1), shape(2));
    same(lifelab.step(A), judged(A));
    same(lifelab.step(A, 2), judged(judged(A)));
    same(lifelab.step(A, '0'), A);
    N = conv2(A, [1 1 1; 1 0 1; 1 1 1], 'same');
    same(lifelab.step(A, 'Edges', 'dead', 'rule', 'HighLife'), double(N == 3 | (A & N == 2) | (~A & N == 6)));
    % A hexagon is a square without its neighbours at the top right and the bottom left.
    N = conv2(A, [1 1 0; 1 0 1; 0 1 1], 'same');
    same(lifelab.step(A, 1, 'edges', 'dead', 'rule', 'B2/S34H'), double((~A & N == 2) | (A & (N == 3 | N == 4))));
end
same(lifelab.step(A, struct('Rule', 'HighLife')), lifelab.step(A, 'rule', 'HighLife'));
same(lifelab.random(9, struct('seed', 4)), lifelab.random(9, 'seed', 4));
stack = cat(3, A, 1 - A);
same(lifelab.step(stack), cat(3, judged(A), judged(1 - A)));
% This is long enough to be waited for.
A = soup(600, 600);
same(lifelab.step(A, 1e5), lifelab.step(lifelab.step(A, 4e4), 6e4));
end

function other_classes
for name = {'logical', 'single', 'int8', 'uint8', 'int16', 'uint16', 'int32', 'uint32', 'int64', 'uint64'}
    A = cast(soup(9, 14), name{1});
    same(lifelab.step(A, int32(1)), judged(A));
end
same(lifelab.step(true, 1, 'rule', 'Brian''s Brain', 'edges', 'dead'), 2);
end

function bad_values
for value = {NaN, 2, -1, 0.5, Inf, int8(-1), uint16(256)}
    A = cast(soup(4, 6), class(value{1}));
    A(3, 5) = value{1};
    refuses(@() lifelab.step(A), 'row 3, column 5 is no state');
    refuses(@() lifelab.settle(sparse(double(A))), 'row 3, column 5 is no state');
end
refuses(@() lifelab.step(), 'help lifelab.step');
refuses(@() lifelab.step([]), 'matrix of numbers');
refuses(@() lifelab.step({'glider'}), 'cell array');
refuses(@() lifelab.step(1, 'birth', 2, 'survive', []), 'survive is empty');
refuses(@() lifelab.step(1, 'generation', 10), 'no option called');
refuses(@() lifelab.step(1, struct('generation', 0, 'noise', 0.5)), 'no field called');
refuses(@() lifelab.step(1i), 'real numbers');
refuses(@() lifelab.step(zeros(2, 2, 2, 2)), 'three dimensions');
refuses(@() lifelab.step(1, -1), 'generations');
refuses(@() lifelab.step(1, 1, 'rule'), 'no value');
refuses(@() lifelab.step(1, 1, 'colour', 'red'), 'no option called');
refuses(@() lifelab.read('glidder'), 'did you mean glider? lifelab.patterns');
end

function sparse_grids
A = soup(9, 14);
same(lifelab.step(sparse(A)), sparse(judged(A)));
same(lifelab.step(sparse(A == 1)), sparse(judged(A == 1)));
same(lifelab.step(sparse(5, 7)), sparse(5, 7));
same(lifelab.step(sparse(1, 1)), sparse(1, 1));
n = 1e6;
same(lifelab.step(sparse([1 1 1], [n 1 2], 1, n, n)), sparse([n 1 2], [1 1 1], 1, n, n));
assert(nnz(lifelab.random(n, 'count', 7, 'sparse', true)) == 7);
end

function the_plane
glider = [0 1 0; 0 0 1; 1 1 1];
[B, info] = lifelab.step(glider, 400, 'edges', 'infinite');
same(B, glider);
same(info.position, [101; 101]);
[~, info] = lifelab.step(B, 4, info);
assert(isequal([info.position' info.generation], [102 102 404]));
[B, info] = lifelab.step('diehard', 130);
same(lifelab.step(B, 1, info), []);
[~, info] = lifelab.step(glider, 3);
assert(strcmp(info.edges, 'wrap') && info.generation == 3);
end

function details
A = soup(8, 11);
same(lifelab.neighbours(A), counted(A));
[births, deaths, survivals] = lifelab.masks(A);
same([births deaths survivals], [judged(A) > A, judged(A) < A, judged(A) & A]);
same(lifelab.frames(A, 4, 'every', 2), cat(3, A, lifelab.step(A, 2), lifelab.step(A, 4)));
assert(nnz(lifelab.random()) == 50);
end

function files
name = native2unicode(uint8([67 97 102 195 169]), 'UTF-8');
text = sprintf('#CXRLE Pos=-7,20 Gen=5\n#N %s\n#C one\n#C two\nx = 3, y = 2, rule = B36/S23\n3o$o!\n', name);
[A, info] = lifelab.read(text);
same(A, [1 1 1; 1 0 0]);
same(info.name, name);
file = [tempname ' ' name '.rle'];
lifelab.write(A, file, info);
same(lifelab.write(file, ''), text);
warning('error', 'lifelab:notice', 'local');
refuses(@() lifelab.read(file), 'B36/S23');
refuses(@() lifelab.step(file), 'B36/S23');
handle = fopen(file, 'w');
fprintf(handle, 'My own notes\nx = 2, y = 1\n2o!\n');
fclose(handle);
refuses(@() lifelab.write(A, file), 'overwrite'', true');
delete(file);
list = lifelab.patterns('gun');
assert(any(strcmp(list.name, 'gosper-glider-gun')));
end

function reports
report = lifelab.settle(lifelab.random(12, 'seed', 2));
assert(report.outcome.since == 23 && report.outcome.period == 2);
same(lifelab.step(report.last, 2, report.info), report.last);
report = lifelab.run('gosper-glider-gun', '3e30');
assert(strcmp(report.population, ['5' repmat('0', 1, 27) '36']) && isempty(report.last));
report = lifelab.identify('lwss');
same(report.period, 4);
end

function experiments
[runs, report] = lifelab.batch({[6 9]}, 'density', [0.3 0.5], 'replicates', 3, 'seed', 1);
again = lifelab.settle(lifelab.random([6 9], 'density', 0.5, 'seed', runs.seed(5)));
assert(numel(runs.seed) == 6 && numel(report.summary.runs) == 2 && again.outcome.since == runs.lifespan(5));
objects = lifelab.census(50, 'seed', 1);
assert(strcmp(objects.name{strcmp(objects.apgcode, 'xs4_33')}, 'block'));
end

function marking
mark = lifelab.check(@judged);
assert(mark.passes);
mark = lifelab.check(@(A) counted(A) == 3);
assert(~mark.passes && strcmp(mark.behaves_as, 'B3/S3'));
mark = lifelab.check(@(A) error('my own words'));
assert(strcmp(mark.verdict, 'crashed') && ~isempty(strfind(mark.text, 'my own words')));
mark = lifelab.check(@(A) {A});
same(mark.verdict, 'unreadable');
A = soup(6, 9);
mark = lifelab.check(sparse(judged(A)), 'start', sparse(A));
assert(mark.passes);
runs = lifelab.bench(@judged, 'names', {'mine'}, 'replicates', 3);
assert(nnz(strcmp(runs.method, 'mine')) == 3);
end

function pictures
lifelab.plot([1 0 0; 0 0 0], 'pixels', 90, 'grid_lines', false);
pixels = get(findobj(gca, 'type', 'image'), 'CData');
assert(size(pixels, 2) == 90 && sum(pixels(15, 15, :)) < sum(pixels(15, 75, :)));
[~, report] = lifelab.census(20);
lifelab.plot(report);
file = [tempname '.gif'];
lifelab.animate('pulsar', 3, 'file', file);
assert(numel(imfinfo(file)) >= 3);
delete(file);
end

function the_examples
folder = fullfile(fileparts(mfilename('fullpath')), '..', 'examples');
printed = evalc('source(fullfile(folder, ''hobbyist.m''))');
assert(~isempty(strfind(printed, 'Died out at generation 130.')), printed);
printed = evalc('source(fullfile(folder, ''assignment.m''))');
assert(numel(strfind(printed, ': right')) == 4, printed);
end
