function cells = finish_step(reply, start)
% The matrix of a step that has taken long, has failed, or has more to say. Only a pattern that was named may have a rule
% that its caller does not know.

cells = lifelab.internal.finish(reply);
if isstruct(cells), cells = lifelab.internal.split_grid(cells, isnumeric(start) || islogical(start)); end
end
