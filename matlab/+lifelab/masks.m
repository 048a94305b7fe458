function [births, deaths, survivals] = masks(varargin)
%MASKS The cells that are born, die and survive in the next step.
%   [BIRTHS, DEATHS, SURVIVALS] = lifelab.masks(A, NAME, VALUE, ...) are logical matrices. The rule and the edges
%   are given as for lifelab.step.

fates = lifelab.internal.finish(lifelab.internal.native('masks', varargin{:}));
births = fates.births;
deaths = fates.deaths;
survivals = fates.survivals;
end
