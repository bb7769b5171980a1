% Factorisations, and what follows from them.

function [L, U, P] = lu(A, form)
if nargin < 2
    form = 'matrix';
elseif ~is_form_(form)
    error('The option of lu is ''vector'' or ''matrix''.');
end
if nargout < 3
    form = '';
end
[L, U, P] = factor(A, 'lu', nargout > 1, false, form);
if nargout < 2
    L = U;
end
P = pivots_(P, form);
end

function [Q, R, P] = qr(A, first, second)
is_full = true;
form = 'matrix';
for k = 2:nargin
    option = first;
    if k == 3
        option = second;
    end
    if is_form_(option)
        form = option;
    elseif strcmp(option, 'econ')
        is_full = false;
    elseif is_zero_(option)
        is_full = false;
        form = 'vector';
    else
        error(['The options of qr are 0, ''econ'', ''vector'' and ''matrix''. ' ...
               'For qr(A, B), write Q'' * B.']);
    end
end
if nargout < 3
    form = '';
end
[Q, R, P] = factor(A, 'qr', nargout > 1, is_full, form);
if is_full
    R = below_zeros_(R, size(A, 1));
end
if nargout < 2
    Q = R;
end
P = pivots_(P, form);
end

function [R, p] = chol(A, triangle)
if nargin > 1 && ~strcmp(triangle, 'upper') && ~strcmp(triangle, 'lower')
    error('The option of chol is ''upper'' or ''lower''.');
end
is_lower = nargin > 1 && strcmp(triangle, 'lower');
if is_lower && size(A, 1) == size(A, 2)
    A = A';
end
[~, R, p] = factor(A, 'chol', nargout > 1, false, '');
p = double(p);
if nargout > 1 && p > 0
    R = chol(A(1:p-1, 1:p-1));
end
if is_lower
    R = R';
end
end

function [V, D] = eig(A, form)
if nargin > 1 && ~is_form_(form)
    error('The option of eig is ''vector'' or ''matrix''. For eig(A, B), write eig(B \\ A).');
end
needs_float_(A, 'eig');
if size(A, 1) ~= size(A, 2) || isequal(A, A')
    [V, D] = factor(A, 'symmetric', nargout > 1, false, '');
else
    [V, D] = factor(A, 'general', nargout > 1, false, '');
    if isreal(A) && ~any(imag(D))
        V = real(V);
        D = real(D);
    end
end
if (nargin < 2 && nargout > 1) || (nargin > 1 && strcmp(form, 'matrix'))
    D = diagonal_(D, size(A));
end
if nargout < 2
    V = D;
end
end

function [U, S, V] = svd(A, first, second)
[m, n] = size(A);
is_full = true;
is_matrix = nargout > 1;
for k = 2:nargin
    option = first;
    if k == 3
        option = second;
    end
    if is_form_(option)
        is_matrix = strcmp(option, 'matrix');
    elseif strcmp(option, 'econ') || is_zero_(option)
        is_full = ~ischar(option) && m < n;
    else
        error('The options of svd are 0, ''econ'', ''vector'' and ''matrix''.');
    end
end
if m >= n
    [U, S, V] = factor(A, 'svd', nargout > 1, is_full, '');
else
    [V, S, U] = factor(A', 'svd', nargout > 1, is_full, '');
end
if is_matrix && is_full
    S = diagonal_(S, [m n]);
elseif is_matrix
    S = diagonal_(S, [numel(S) numel(S)]);
end
if nargout < 2
    U = S;
end
end

function X = pinv(A, tolerance)
needs_float_(A, 'pinv');
[U, s, V] = svd(A, 'econ', 'vector');
if nargin < 2
    tolerance = rank_tolerance_(A, s);
end
check_tolerance_(tolerance, 'pinv');
X = (V .* choose(s <= tolerance, 0, 1 ./ s).') * U';
end

function r = rank(A, tolerance)
needs_float_(A, 'rank');
s = svd(A);
if nargin < 2
    tolerance = rank_tolerance_(A, s);
end
check_tolerance_(tolerance, 'rank');
r = nnz(s > tolerance);
if ~isempty(s)
    r = choose(isnan(s(1)), NaN, r);
end
end

function c = cond(A, p)
needs_float_(A, 'cond');
if isempty(A)
    c = sum(abs(A(:)));
elseif nargin < 2 || (~ischar(p) && isequal(p, 2))
    s = svd(A);
    c = choose(s(1) == 0, Inf, s(1) / s(end));
elseif size(A, 1) ~= size(A, 2)
    error('cond needs a square matrix, except in the 2-norm.');
elseif any(diag(lu(A)) == 0)
    c = norm(A, p) + Inf;
else
    c = norm(A, p) * norm(inv(A), p);
end
end

% As max(size(A)) * eps(s(1)), but without waiting for the device.
function tolerance = rank_tolerance_(A, s)
tolerance = 0;
if ~isempty(s)
    tolerance = length(A) * eps(cast(1, class(s))) * 2 ^ floor(log2(s(1)));
end
end

function check_tolerance_(tolerance, name)
if ischar(tolerance) || numel(tolerance) ~= 1 || ~isreal(tolerance)
    error('The tolerance of %s is one real number.', name);
end
end

function needs_float_(A, name)
if isinteger(A)
    error('%s does not take %s. Convert with double first.', name, class(A));
end
end

function y = is_form_(option)
y = strcmp(option, 'vector') || strcmp(option, 'matrix');
end

function y = is_zero_(option)
y = ~ischar(option) && isequal(option, 0);
end

function P = pivots_(P, form)
if strcmp(form, 'vector')
    P = double(P);
end
end

function A = below_zeros_(A, rows)
if isempty(A)
    A = zeros(rows, size(A, 2), class(A));
elseif size(A, 1) < rows
    A = [A; spread(cast(0, class(A)), rows - size(A, 1), size(A, 2))];
end
end

function D = diagonal_(values, sizes)
if isempty(values)
    D = zeros(sizes, class(values));
elseif sizes(1) >= sizes(2)
    D = below_zeros_(diag(values), sizes(1));
else
    D = below_zeros_(diag(values), sizes(2)).';
end
end
