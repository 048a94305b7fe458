% The hobbyist's program: load a layout, put it in the centre of a grid, and watch it until it ends.

% A layout is a text file of O and dots, whose rows may have any length.
layout = [tempname '.txt'];
file = fopen(layout, 'w');
fprintf(file, '......O\nOO\n.O...OOO\n');
fclose(file);

% The grid is an array of 70 by 70 whose outer ring stays dead. A layout that is too large for it is an error.
A = lifelab.read(layout, 'size', 70);
delete(layout);

% Show yellow squares on grid lines, at a steady 0.1 seconds for each generation. Ctrl-C finishes early.
% To draw a layout with the mouse, run the app `lifelab`, and save the drawing as a .txt file.
lifelab.animate(A, 100, 'edges', 'border', 'delay', 0.1);

% There is no need to watch in order to learn the end.
report = lifelab.settle(A, 'edges', 'border');
disp(report.text)

% A gun's gliders crash into the border. On the infinite plane they fly on, and the gun fires for ever.
gun = lifelab.read('gosper-glider-gun', 'size', 70);
walled = lifelab.run(gun, 1e6, 'edges', 'border');
free = lifelab.run(gun, 1e6, 'edges', 'infinite');
fprintf('After a million generations the gun has %d cells inside the border, and %d on the plane.\n', ...
    walled.population, free.population);
