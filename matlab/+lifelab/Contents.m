% lifelab: a laboratory for Conway's Game of Life
%
% Grids
%   step        - A grid after some generations.
%   neighbours  - Each cell's number of live neighbours.
%   masks       - The cells that are born, die and survive in the next step.
%   random      - A grid that is filled at random.
%   frames      - Every generation of a run.
%
% Patterns
%   settle      - Run a pattern until it dies out, stands still or repeats.
%   run         - Run a pattern for an exact number of generations, and report on it.
%   identify    - Say what a pattern is.
%   read        - Read a pattern.
%   write       - Save a pattern.
%   patterns    - List the built-in patterns.
%
% Pictures
%   plot        - Draw a grid, or the chart of an experiment.
%   animate     - Show a run, or save it as a GIF.
%
% Experiments
%   batch       - Run many random grids to their end.
%   census      - Count the objects that random soups leave on the infinite plane.
%   check       - Mark your own Life function, and explain any mistake.
%   bench       - Time your own Life functions, and test which is faster.
