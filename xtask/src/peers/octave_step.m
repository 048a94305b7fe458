% lifelab.step beside the best plain Octave step that was found, on a torus at 40%.
%
% Usage: octave-cli octave_step.m REPEATS SIDE GENERATIONS TYPE, where the type is logical or double.
% Prints the seconds that a call takes in plain Octave, and in lifelab.

given = argv();
repeats = str2double(given{1});
side = str2double(given{2});
generations = str2double(given{3});

rand('state', side);
cells = cast(rand(side) < 0.4, given{4});
around = [side, 1:side, 1];
% With these weights, the cells that live are those whose sums are 5, 6 and 7. A single step gives the type that it is given.
weights = single([2 2 2; 2 1 2; 2 2 2]);

% Octave's time does not depend on the cells, so on large grids it is scaled up from fewer generations.
timed = min(generations, max(3, floor(2^24 / side^2)));
numbers = [1 1];
best = [Inf Inf];
% They take turns, of which the first only finds how many calls last 50 ms. No loop is in a function, since a call to one
% would cost as much as a small grid does.
for turn = 0:repeats
    clock = tic;
    if generations == 1 && islogical(cells)
        for call = 1:numbers(1)
            N = conv2(single(cells(around, around)), weights, 'valid');
            A = N >= 5 & N <= 7;
        end
    elseif generations == 1
        for call = 1:numbers(1)
            N = conv2(cells(around, around), weights, 'valid');
            A = double(N >= 5 & N <= 7);
        end
    else
        for call = 1:numbers(1)
            A = cells;
            for generation = 1:timed
                N = conv2(single(A(around, around)), weights, 'valid');
                A = N >= 5 & N <= 7;
            end
        end
    end
    seconds = toc(clock);
    assert(isequal(A, lifelab.step(cells, timed)));
    clock = tic;
    for call = 1:numbers(2)
        B = lifelab.step(cells, generations);
    end
    seconds = [seconds, toc(clock)] ./ numbers;
    best = min(best, seconds);
    numbers = ceil(0.05 ./ best);
end
fprintf('%g %g\n', best(1) * generations / timed, best(2));
