% Principal components: 200 noisy sensors see three hidden signals.
% The eigenvectors of their covariance find how many, and clean the readings.
n = 4000;
t = linspace(0, 20, n)';
hidden = [3 * sin(t), 2 * cos(2.7 * t), sin(t .^ 2 / 9)];
readings = gpuArray(single(hidden * randn(3, 200) + 0.8 * randn(n, 200)));

centre = mean(readings);
[V, lambda] = eig(cov(readings), 'vector');
[lambda, order] = sort(lambda, 'descend');
share = cumsum(lambda) / sum(lambda);
fprintf('Three components of 200 hold %.1f%% of the variance.\n', 100 * share(3));

% The signs of the vectors are arbitrary, but they cancel here.
leading = V(:, order(1:3));
cleaned = ((readings - centre) * leading) * leading' + centre;
imagesc(cleaned)
