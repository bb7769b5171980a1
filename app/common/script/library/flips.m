% Reversing and turning.

function A = flip(A, dimension)
if nargin < 2
    dimension = first_dimension_(A);
end
if numel(dimension) ~= 1 || dimension < 1 || dimension ~= floor(dimension)
    error('The dimension in flip must be a whole number, 1 or more.');
elseif dimension == 1
    A = A(end:-1:1, :);
elseif dimension == 2
    A = A(:, end:-1:1);
end
end

function A = flipud(A)
A = flip(A, 1);
end

function A = fliplr(A)
A = flip(A, 2);
end

function A = rot90(A, turns)
if nargin < 2
    turns = 1;
end
if numel(turns) ~= 1 || turns ~= floor(turns)
    error('rot90 takes a whole number of quarter turns.');
end
turns = mod(turns, 4);
if turns == 1
    A = fliplr(A).';
elseif turns == 2
    A = fliplr(flipud(A));
elseif turns == 3
    A = flipud(A).';
end
end
