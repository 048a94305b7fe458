function cells = finish_step(reply)
% The matrix of a step that has taken long, has failed, or has more to say.

cells = lifelab.internal.finish(reply);
if isstruct(cells), cells = cells.cells; end
end
